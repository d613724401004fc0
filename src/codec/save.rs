//! Writes a file so that a failure leaves its old contents, and success keeps its mode and owner.
//!
//! Nothing is synced to the disk, as with `fs::write`. A durable replacement needs two `fsync` calls, which took 7 to
//! 11 ms a file on ext4, against 0.2 ms for creating and renaming a 2 kB file.

use crate::error::Result;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub(super) fn save_file(path: &Path, write_contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    // Opening rejects what a plain write would, such as a directory or a read-only file.
    match File::options().write(true).open(path) {
        Ok(stream) if !stream.metadata()?.is_file() => return write_buffered(&stream, write_contents),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    if let Ok((temporary_file, target)) = create_replacement(path) {
        write_buffered(temporary_file.as_file(), write_contents)?;
        temporary_file.persist(target).map_err(|failure| failure.error)?;
        return Ok(());
    }
    let mut contents = Vec::new();
    write_contents(&mut contents)?;
    Ok(overwrite_in_place(path, &contents)?)
}

fn write_buffered(file: &File, write_contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut writer = BufWriter::new(file);
    write_contents(&mut writer)?;
    Ok(writer.flush()?)
}

/// Returns a temporary file and the path to rename it to. Fails if a rename would not be equivalent to a write, as
/// when this process may write the file but not assign its owner.
fn create_replacement(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    // `NamedTempFile::new_in` would use mode 0o600 instead of applying the umask.
    let create_beside = |target: &Path| {
        tempfile::Builder::new().make_in(target.parent().unwrap_or(target), |path| File::create_new(path))
    };
    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has device numbers"))]
    let Ok(entry_metadata) = fs::symlink_metadata(path) else {
        return Ok((create_beside(path)?, path.to_owned()));
    };
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    let temporary_file = create_beside(&target)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // A path on another file system may be a descriptor, such as `/dev/stdout`, which would not follow a rename.
        if entry_metadata.dev() != metadata.dev() {
            return Err(io::ErrorKind::CrossesDevices.into());
        }
        fchown(temporary_file.as_file(), Some(metadata.uid()), Some(metadata.gid()))?;
    }
    temporary_file.as_file().set_permissions(metadata.permissions())?;
    Ok((temporary_file, target))
}

/// Writes the end of `contents` first, so that a full disk or a size limit fails before an old byte has changed.
fn overwrite_in_place(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    let old_size = file.metadata()?.len();
    let tail_offset = old_size.min(contents.len().saturating_sub(1) as u64);
    let (head, tail) = contents.split_at(tail_offset as usize);
    file.seek(SeekFrom::Start(tail_offset))?;
    if let Err(error) = file.write_all(tail) {
        return file.set_len(old_size).and(Err(error));
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(contents.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn a_partial_write_leaves_only_the_old_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("old.png");
        fs::write(&path, "old").unwrap();
        let result = save_file(&path, |writer| {
            writer.write_all(&[0; 100_000])?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Io(io::ErrorKind::StorageFull));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }

    #[test]
    fn overwriting_in_place_grows_and_shrinks_the_file() {
        let file = NamedTempFile::new().unwrap();
        for contents in ["first", "the second", "third", "again", ""] {
            overwrite_in_place(file.path(), contents.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), contents);
        }
    }
}
