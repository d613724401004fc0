//! Installed fonts. They are listed once a process, so each configuration is tested in a child process.

use super::sum_coverage;
use scumble::Context;

#[test]
fn every_generic_family_draws_text_with_any_installed_fonts() {
    for family in ["sans-serif", "serif", "monospace", "cursive", "fantasy", "system-ui", "Nonesuch"] {
        let mut ctx = Context::new(100, 20).unwrap();
        ctx.font = format!("12px {family}").parse().unwrap();
        ctx.fill_text("Hamburg", 0, 15);
        assert!(sum_coverage(&mut ctx) > 20.0, "{family}");
    }
}

#[cfg(target_os = "linux")]
mod fontconfig {
    use super::super::{assert_width, create_context, draw_text, sum_coverage};
    use crate::support::{compute_max_difference, get_fixture_path};
    use scumble::{Context, Fonts};
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    const DIRECTORY_VARIABLE: &str = "SCUMBLE_TEST_FONT_DIRECTORY";
    const FONT_FILES: [&str; 6] = [
        "Installed-Light.ttf",
        "Installed-Regular.ttf",
        "NotoSans.ttf",
        "NotoSansArabic.ttf",
        "NotoSansCJKsc.ttc",
        "NotoColorEmoji-Bitmap.ttf",
    ];
    const ALIASES: &str = "
        <alias><family>Preferring</family><prefer><family>Installed Light</family></prefer></alias>
        <alias><family>Accepting</family><accept><family>Absent</family><family>Preferring</family></accept></alias>
        <alias><family>Absent</family><accept><family>Accepting</family></accept></alias>
        <alias><family>Classified</family><default><family>monospace</family></default></alias>
        <alias><family>monospace</family><prefer><family>Installed</family></prefer></alias>
        <match>
            <test name='family'><string>Assigned</string></test>
            <edit name='family' mode='assign'><string>Installed Light</string></edit>
        </match>";

    /// Runs `test` with the font directory, in two child processes that have only [`FONT_FILES`] installed: one with
    /// libfontconfig, if the machine has it, and one without.
    fn run_with_installed_fonts(test: fn(&Path)) {
        if let Some(directory) = env::var_os(DIRECTORY_VARIABLE) {
            return test(&PathBuf::from(directory));
        }
        for hides_library in [false, true] {
            let root = tempfile::tempdir().unwrap();
            let font_directory = root.path().join("fonts");
            fs::create_dir(&font_directory).unwrap();
            for name in FONT_FILES {
                fs::copy(get_fixture_path("fonts").join(name), font_directory.join(name)).unwrap();
            }
            let config = format!(
                "<fontconfig><dir>{0}/fonts</dir><cachedir>{0}/cache</cachedir>{ALIASES}</fontconfig>",
                root.path().display()
            );
            let config_path = root.path().join("fonts.conf");
            fs::write(&config_path, config).unwrap();
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(["--exact", std::thread::current().name().unwrap()]);
            command.env("FONTCONFIG_FILE", config_path).env(DIRECTORY_VARIABLE, font_directory);
            if hides_library {
                // The dynamic loader finds this empty file first, and fails.
                fs::write(root.path().join("libfontconfig.so.1"), []).unwrap();
                command.env("LD_LIBRARY_PATH", root.path());
            }
            let output = command.output().unwrap();
            let stdout = String::from_utf8_lossy(&output.stdout);
            assert!(stdout.contains("1 passed"), "hides_library: {hides_library}, {}\n{stdout}", output.status);
        }
    }

    fn create_system_context(font: &str) -> Context {
        let mut ctx = create_context(font, &[]);
        ctx.set_fonts(Fonts::system());
        ctx
    }

    fn measure_width(family: &str) -> f64 {
        create_system_context(&format!("40px {family}")).measure_text("AB").width.round()
    }

    #[test]
    fn face_is_found_by_family_full_name_and_postscript_name() {
        run_with_installed_fonts(|_| {
            assert_eq!(measure_width("Installed"), 80.0);
            assert_eq!(measure_width("'Installed Light'"), 40.0);
            assert_eq!(measure_width("installed-light"), 40.0);
            assert_eq!(measure_width("'Installed Nonesuch', 'Installed Light'"), 40.0);
            let mut by_full_name = create_system_context("100px 'Noto Sans CJK SC Bold'");
            by_full_name.fill_text("一", 10, 100);
            let mut by_weight = draw_text("bold 100px Noto Sans CJK SC", &["NotoSansCJKsc.ttc"], "一");
            assert_eq!(compute_max_difference(&mut by_full_name, &mut by_weight), 0);
        });
    }

    #[test]
    fn aliases_resolve_to_installed_families() {
        run_with_installed_fonts(|_| {
            for family in ["Preferring, Installed", "Accepting, Installed", "Assigned", "Classified, Preferring"] {
                assert_eq!(measure_width(family), 40.0, "{family}");
            }
            assert_eq!(measure_width("monospace"), 80.0);
        });
    }

    #[test]
    fn installed_fonts_supply_missing_characters() {
        run_with_installed_fonts(|_| {
            let mut ctx = create_system_context("100px Installed");
            assert_width(&mut ctx, "سلام", 186.7);
            ctx.fill_text("😀", 0, 100);
            assert!(ctx.pixel(20, 65)[0] > 200);
        });
    }

    #[test]
    fn the_language_selects_among_installed_and_registered_fonts() {
        run_with_installed_fonts(|_| {
            let mut ctx = create_system_context("100px Installed");
            let japanese_font = super::super::language::create_cjk_font(17, 2);
            ctx.fonts().register_bytes_as(japanese_font, scumble::FontFace::new("Japanese")).unwrap();
            for (lang, width) in [("inherit", 50.0), ("zh", 100.0), ("ja", 50.0), ("ko", 50.0)] {
                ctx.lang = lang.parse().unwrap();
                assert_width(&mut ctx, "世", width);
            }
        });
    }

    #[test]
    fn truncating_a_font_file_does_not_affect_its_loaded_faces() {
        run_with_installed_fonts(|directory| {
            let mut ctx = create_system_context("100px Noto Sans");
            ctx.measure_text("H");
            for name in FONT_FILES {
                fs::File::create(directory.join(name)).unwrap();
            }
            ctx.fill_text("h", 10, 100);
            assert_eq!(compute_max_difference(&mut ctx, &mut draw_text("100px Noto Sans", &["NotoSans.ttf"], "h")), 0);

            // A face that was not loaded is skipped.
            let mut ctx = create_system_context("40px Installed");
            ctx.fill_text("AB سلام", 10, 100);
            assert!(sum_coverage(&mut ctx) > 20.0);
        });
    }
}
