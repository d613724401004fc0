//! Draws the 16 images of two articles on compositing, and a contact sheet of them all.
//!
//! ```sh
//! cargo run --release --example gallery [DIR]
//! ```

mod drawings;
mod sheet;

use drawings::DRAWINGS;
use scumble::{Image, Result};
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let output_directory = match arguments.as_slice() {
        [] => Path::new("out"),
        [output_directory] if !output_directory.as_encoded_bytes().starts_with(b"-") => Path::new(output_directory),
        _ => {
            eprintln!("usage: gallery [DIR]\nWrites 16 pictures and gallery.png to DIR, which is \"out\" by default.");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = write_gallery(output_directory) {
        eprintln!("gallery: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn write_gallery(output_directory: &Path) -> Result<()> {
    fs::create_dir_all(output_directory).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot create the output directory {output_directory:?}: {error}"))
    })?;

    let mut images = Vec::new();
    for drawing in DRAWINGS {
        let image = drawing.render()?.snapshot();
        save_image(&image, output_directory, drawing.name)?;
        images.push((drawing.name, image));
    }
    save_image(&sheet::draw_contact_sheet(&images, 4)?.snapshot(), output_directory, "gallery")
}

fn save_image(image: &Image, output_directory: &Path, name: &str) -> Result<()> {
    let path = output_directory.join(format!("{name}.png"));
    image.save_png(&path)?;
    // A closed pipe, as with `| head`, must not stop the remaining files from being written.
    writeln!(io::stdout(), "wrote {} ({} x {})", path.display(), image.width(), image.height()).ok();
    Ok(())
}
