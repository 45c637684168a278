//! Named files in a ZIP archive, as a backup has them.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// In bytes, packed or unpacked.
pub const ARCHIVE_LIMIT: u32 = 1 << 30;

/// Fails with a sentence, as does the next.
pub fn pack(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>, String> {
    let (mut archive, mut room) = (ZipWriter::new(Cursor::new(Vec::new())), ARCHIVE_LIMIT as usize);
    for (name, bytes) in files {
        room = room.checked_sub(bytes.len()).ok_or_else(too_large)?;
        archive.start_file(name, SimpleFileOptions::DEFAULT.compression_level(Some(1))).map_err(failure)?;
        archive.write_all(&bytes).map_err(failure)?;
    }
    Ok(archive.finish().map_err(failure)?.into_inner())
}

pub fn unpack(bytes: &[u8], mut take: impl FnMut(&str, &[u8]) -> Result<(), String>) -> Result<(), String> {
    let (mut archive, mut room) = (ZipArchive::new(Cursor::new(bytes)).map_err(failure)?, u64::from(ARCHIVE_LIMIT));
    for index in 0..archive.len() {
        let (mut file, mut content) = (archive.by_index(index).map_err(failure)?, Vec::new());
        let size = file.size();
        room = room.checked_sub(size).ok_or_else(too_large)?;
        file.by_ref().take(size + 1).read_to_end(&mut content).map_err(failure)?;
        take(&file.name().map_err(failure)?, &content)?;
    }
    Ok(())
}

fn too_large() -> String {
    format!("A backup has a limit of {} GiB.", ARCHIVE_LIMIT >> 30)
}

fn failure(error: impl std::fmt::Display) -> String {
    format!("The archive is damaged or cut short ({error}).")
}
