//! Reads the tables of installed fonts.
//!
//! Tables are copied, not memory-mapped: truncating a mapped file, as `cp` does, would kill the process with `SIGBUS`.
//! To keep font fallback cheap, a face's glyphs are read only when the face is selected.

use super::file::{MAX_BYTE_SIZE, is_glyph_table};
use skrifa::Tag;
use skrifa::font::{Blob, Font};
use skrifa::raw::{FontData, FontRead, TTCHeader, TableDirectory, TableRecord};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// The tables that matching and fallback read.
const METADATA_TABLES: [&[u8; 4]; 7] = [b"OS/2", b"cmap", b"fvar", b"head", b"maxp", b"name", b"post"];
const COLOR_TABLES: [&[u8; 4]; 3] = [b"COLR", b"CBDT", b"sbix"];
/// An upper bound of the size of a collection header or a table directory. It allows 255 tables.
const MAX_HEADER_SIZE: u64 = 4096;

/// One face of an installed font file.
pub(super) struct InstalledFile {
    path: Arc<Path>,
    face_index: u32,
    font: OnceLock<Option<Font>>,
}

impl InstalledFile {
    pub fn new(path: Arc<Path>, face_index: u32) -> Self {
        Self { path, face_index, font: OnceLock::new() }
    }

    /// Returns a font that has only [`METADATA_TABLES`], and whether the face has color glyphs.
    pub fn read_metadata(&self) -> Option<(Font, bool)> {
        let (mut file, mut records) = self.read_directory()?;
        let is_color = records.iter().any(|record| COLOR_TABLES.map(Tag::new).contains(&record.tag()));
        records.retain(|record| METADATA_TABLES.map(Tag::new).contains(&record.tag()));
        Some((read_tables(&mut file, &records)?, is_color))
    }

    /// The complete font, which is read on the first call.
    pub fn load_font(&self) -> Option<&Font> {
        let read_font = || {
            let (mut file, records) = self.read_directory()?;
            read_tables(&mut file, &records)
        };
        self.font.get_or_init(read_font).as_ref()
    }

    /// Opens the file and reads the face's table directory. Returns `None` if the face has no supported glyphs.
    fn read_directory(&self) -> Option<(File, Vec<TableRecord>)> {
        let mut file = File::open(&self.path).ok()?;
        let mut header = read_at_most(&mut file, 0, MAX_HEADER_SIZE)?;
        if header.starts_with(b"ttcf") {
            let offsets = TTCHeader::read(FontData::new(&header)).ok()?.table_directory_offsets();
            let directory_offset = offsets.get(self.face_index as usize)?.get();
            header = read_at_most(&mut file, directory_offset, MAX_HEADER_SIZE)?;
        }
        let records = TableDirectory::read(FontData::new(&header)).ok()?.table_records();
        let byte_size: u64 = records.iter().map(|record| u64::from(record.length())).sum();
        (records.iter().any(is_glyph_table) && byte_size <= MAX_BYTE_SIZE).then(|| (file, records.to_vec()))
    }
}

/// Returns `None` if a table is truncated.
fn read_tables(file: &mut File, records: &[TableRecord]) -> Option<Font> {
    let read_table = |record: &TableRecord| {
        let bytes = read_at_most(file, record.offset(), record.length().into())?;
        (bytes.len() == record.length() as usize).then(|| (record.tag(), Blob::from(bytes)))
    };
    let tables = records.iter().map(read_table).collect::<Option<Vec<_>>>()?;
    let get_table: Arc<dyn Fn(Tag) -> Option<Blob> + Send + Sync> =
        Arc::new(move |tag| tables.iter().find(|(table_tag, _)| *table_tag == tag).map(|(_, blob)| blob.clone()));
    Font::new(get_table, 0)
}

fn read_at_most(file: &mut File, offset: u32, max_length: u64) -> Option<Vec<u8>> {
    let length = max_length.min(file.metadata().ok()?.len().saturating_sub(offset.into()));
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(offset.into())).ok()?;
    file.read_exact(&mut bytes).ok()?;
    Some(bytes)
}
