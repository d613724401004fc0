//! Reading, decompressing and validating font files.

use crate::error::{Error, ErrorKind, Result};
use skrifa::Tag;
use skrifa::font::glyph::bitmap::BitmapSource;
use skrifa::font::{Blob, Font, Format};
use skrifa::raw::{FontData, FontRef, TableProvider, TableRecord};
use std::io::Read;
use std::path::Path;

/// The maximum size of a font file, compressed or not. The largest in use, CJK collections, have up to 400 MB.
pub(super) const MAX_BYTE_SIZE: u64 = 512 << 20;
/// The maximum number of faces in a collection, and of tables in a web font.
const MAX_ENTRY_COUNT: u32 = 1024;

/// The offset of `numTables` in a WOFF or WOFF2 header.
const WOFF_TABLE_COUNT_OFFSET: usize = 12;
const WOFF_HEADER_SIZE: usize = 44;
const WOFF_ENTRY_SIZE: usize = 20;
/// The offsets of `compLength` and `origLength` in an entry of a WOFF table directory.
const WOFF_LENGTH_OFFSETS: [usize; 2] = [8, 12];

/// The tables that hold glyphs in a supported format. Monochrome bitmaps (`EBDT`) are not supported.
const GLYPH_TABLES: [&[u8; 4]; 6] = [b"glyf", b"GLYF", b"CFF ", b"CFF2", b"CBDT", b"sbix"];

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    check_byte_size(file.metadata()?.len())?;
    let mut bytes = Vec::new();
    // A pipe reports no length.
    file.take(MAX_BYTE_SIZE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Parses every face of a font file.
pub(super) fn parse_fonts(bytes: Vec<u8>) -> Result<Vec<Font>> {
    check_byte_size(bytes.len() as u64)?;
    let blob = Blob::from(decompress_web_font(bytes)?);
    let face_count = Format::new(&blob).filter(Format::is_sfnt).map_or(0, |format| format.num_fonts());
    if face_count == 0 {
        let prefix = blob[..blob.len().min(8)].escape_ascii();
        return Err(create_decode_error(format!(
            "unknown font format: expected TTF, OTF, TTC, WOFF or WOFF2, but the data starts with \"{prefix}\""
        )));
    }
    check_entry_count(face_count, "face")?;
    (0..face_count).map(|face_index| parse_font(&blob, face_index)).collect()
}

/// Whether `record` is a table of supported glyphs. A bitmap-only font may have an empty `glyf` table.
pub(super) fn is_glyph_table(record: &TableRecord) -> bool {
    record.length() > 0 && GLYPH_TABLES.map(Tag::new).contains(&record.tag())
}

pub(super) fn has_color_bitmaps(font: &Font) -> bool {
    matches!(font.bitmap_strikes().source(), Some(BitmapSource::Sbix | BitmapSource::Cbdt))
}

/// Decompresses WOFF and WOFF2, and returns any other data unchanged.
fn decompress_web_font(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let data = FontData::new(&bytes);
    let table_count = data.read_at::<u16>(WOFF_TABLE_COUNT_OFFSET).unwrap_or(0);
    let (format, decompress): (_, fn(&[u8]) -> _) = match bytes.get(..4) {
        Some(b"wOFF") => {
            // The WOFF decoder allocates whatever the directory declares. The WOFF2 decoder has its own limit.
            let read_max_length = |table_index: usize| {
                let entry_offset = WOFF_HEADER_SIZE + WOFF_ENTRY_SIZE * table_index;
                WOFF_LENGTH_OFFSETS.iter().filter_map(|offset| data.read_at::<u32>(entry_offset + offset).ok()).max()
            };
            check_byte_size((0..usize::from(table_count)).map_while(read_max_length).map(u64::from).sum())?;
            ("WOFF", wuff::decompress_woff1)
        }
        Some(b"wOF2") => ("WOFF2", wuff::decompress_woff2),
        _ => return Ok(bytes),
    };
    check_entry_count(table_count.into(), "table")?;
    let decompressed = (table_count > 0).then(|| decompress(&bytes).ok()).flatten();
    decompressed
        .ok_or_else(|| create_decode_error(format!("corrupt or truncated {format} data of {} bytes", bytes.len())))
}

fn parse_font(blob: &Blob, face_index: u32) -> Result<Font> {
    let create_directory_error =
        || create_decode_error(format!("corrupt or truncated table directory in face {face_index}"));
    let font_ref = FontRef::from_index(blob, face_index).map_err(|_| create_directory_error())?;
    let records = font_ref.table_directory().table_records();
    for record in records {
        let end = u64::from(record.offset()) + u64::from(record.length());
        if end > blob.len() as u64 {
            return Err(create_decode_error(format!(
                "truncated font: table `{}` ends at byte {end}, but the file has {} bytes",
                record.tag(),
                blob.len()
            )));
        }
    }
    if !records.iter().any(is_glyph_table) {
        return Err(create_decode_error(format!(
            "face {face_index} has no outlines or color bitmaps; monochrome bitmap fonts are not supported"
        )));
    }
    let font = Font::new(blob.clone(), face_index).ok_or_else(create_directory_error)?;
    let checks = [
        ("`head` or `maxp` table", font.tables().head().is_ok() && font.num_glyphs() > 0),
        ("Unicode `cmap` table", font.charmap().has_unicode()),
        ("`hmtx` table", font.tables().hmtx().is_ok()),
        ("glyph table", font.outline_glyphs().source().is_some() || has_color_bitmaps(&font)),
    ];
    match checks.iter().find(|(_, is_valid)| !is_valid) {
        Some((table, _)) => Err(create_decode_error(format!("missing or corrupt {table} in face {face_index}"))),
        None => Ok(font),
    }
}

fn create_decode_error(message: String) -> Error {
    Error::new(ErrorKind::Decode, message)
}

fn check_byte_size(byte_size: u64) -> Result<()> {
    if byte_size > MAX_BYTE_SIZE {
        let message = format!("font size of {byte_size} bytes exceeds the limit of {MAX_BYTE_SIZE}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

fn check_entry_count(count: u32, entry_kind: &str) -> Result<()> {
    if count > MAX_ENTRY_COUNT {
        let message = format!("{entry_kind} count {count} exceeds the limit of {MAX_ENTRY_COUNT}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
