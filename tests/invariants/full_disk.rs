//! A save that runs out of disk space.

use scumble::{Context, ErrorKind};
use std::os::unix::fs::symlink;
use std::process::Command;
use std::{env, fs, io};

const TARGET_VARIABLE: &str = "SCUMBLE_TEST_TARGET";

/// The test runs itself again under a file size limit, which fails a write partway, as a full disk does.
#[test]
fn the_error_names_the_path_and_the_cause_and_the_old_file_is_unchanged() -> scumble::Result<()> {
    if let Ok(path) = env::var(TARGET_VARIABLE) {
        let mut ctx = Context::new(900, 900)?;
        for radius in 1..90 {
            ctx.arc(450, 450, radius * 5, 0, 7)?;
        }
        ctx.stroke();
        let error = ctx.save_png(&path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io(io::ErrorKind::FileTooLarge));
        println!("{error}");
        return Ok(());
    }
    let directory = tempfile::tempdir()?;
    let target = directory.path().join("old.png");
    let link = directory.path().join("link.png");
    symlink("old.png", &link)?;
    // The child has `target` open as descriptor 3. The old contents are either below or above the size limit.
    for path in [target.clone(), link, "/dev/fd/3".into()] {
        for old_contents in [vec![7; 3], vec![7; 1 << 20]] {
            fs::write(&target, &old_contents)?;
            let script = "trap '' XFSZ; ulimit -f 20; exec \"$0\" full_disk --nocapture 3<>\"$1\"";
            let mut command = Command::new("sh");
            command.args(["-c", script]).arg(env::current_exe()?).arg(&target);
            let output = command.env(TARGET_VARIABLE, &path).output()?;

            let expected_message = format!("cannot save \"{}\": File too large", path.display());
            assert!(output.status.success(), "{output:?}");
            assert!(String::from_utf8_lossy(&output.stdout).contains(&expected_message), "{output:?}");
            assert!(fs::read(&target)? == old_contents, "{path:?}");
            assert_eq!(fs::read_dir(&directory)?.count(), 2);
        }
    }
    Ok(())
}
