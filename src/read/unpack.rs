//! One file on its way in: plain, gzip or zip, told apart by its first bytes.

use std::fmt::Display;
use std::io::{Read, Write};

use flate2::bufread::DeflateDecoder;
use flate2::write::MultiGzDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use super::json::{Json, is_json};
use super::table::{Head, Table, Target};
use super::text::{Lines, decode};
use super::{MAX_UNPACKED_BYTES, MAX_ZIP_BYTES, MAX_ZIP_FILES, PIECE};
use crate::data::compare_ids;
use crate::error::ensure;
use crate::sort::Arrange;
use crate::task::Pace;
use crate::{Code, Error, Result, memory};

/// Ratings shrink three to twenty times. A file that shrank this much is a bomb.
const MAX_RATIO: u64 = 200;
/// No ratio is held against a file that unpacks to less than this.
const HARMLESS_BYTES: u64 = 1 << 24;

pub(crate) struct File {
    name: String,
    size: Option<u64>,
    packing: Packing,
    text: Text,
}

enum Packing {
    /// Too few bytes have come to tell.
    Unknown(Vec<u8>),
    Plain,
    Gzip(Box<MultiGzDecoder<Vec<u8>>>),
    /// A zip's directory is at its end, so it is held whole.
    Zip(Vec<u8>),
}

struct Text {
    lines: Lines,
    form: Form,
    /// The bytes that came in, counting from the outermost file, and those they unpacked to.
    packed: u64,
    unpacked: u64,
}

enum Form {
    /// Too little text has come to tell.
    Unknown,
    Table(Table),
    Json(Box<Json>),
}

impl File {
    pub fn new(name: &str, size: Option<u64>) -> Self {
        let text = Text { lines: Lines::default(), form: Form::Unknown, packed: 0, unpacked: 0 };
        Self { name: name.into(), size, packing: Packing::Unknown(Vec::new()), text }
    }

    pub fn write(&mut self, target: &mut dyn Target, bytes: &[u8]) -> Result<()> {
        self.text.packed += bytes.len() as u64;
        bytes.chunks(PIECE).try_for_each(|piece| self.take(target, piece)).map_err(at(&self.name))
    }

    #[cfg(target_arch = "wasm32")]
    pub fn is_zip(&self) -> bool {
        matches!(self.packing, Packing::Zip(_))
    }

    pub async fn end(mut self, target: &mut dyn Target, pace: &Pace) -> Result<()> {
        let place = at(&self.name);
        match &mut self.packing {
            Packing::Zip(bytes) => unzip(bytes, target, pace).await,
            _ => self.end_text(target).map(drop),
        }
        .map_err(place)
    }

    fn take(&mut self, target: &mut dyn Target, mut bytes: &[u8]) -> Result<()> {
        match &mut self.packing {
            Packing::Unknown(start) => {
                start.extend_from_slice(bytes);
                let packing = match start[..] {
                    [0x1f, 0x8b, ..] => Packing::Gzip(Box::new(MultiGzDecoder::new(Vec::new()))),
                    [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
                        let size = check_zip_size(self.size.unwrap_or(0))?;
                        Packing::Zip(memory::with_capacity(size)?)
                    }
                    [_, _, _, _, ..] => Packing::Plain,
                    _ => return Ok(()),
                };
                let start = std::mem::take(start);
                self.packing = packing;
                self.take(target, &start)
            }
            Packing::Plain => self.text.write(target, &self.name, bytes),
            Packing::Gzip(decoder) => {
                while !bytes.is_empty() {
                    let taken = decoder.write(bytes).map_err(damaged("gzip"))?;
                    ensure!(taken > 0, InvalidFile, "other data follows the gzip's end");
                    bytes = &bytes[taken..];
                    self.text.write(target, &self.name, decoder.get_ref())?;
                    decoder.get_mut().clear();
                }
                Ok(())
            }
            Packing::Zip(held) => {
                check_zip_size((held.len() + bytes.len()) as u64)?;
                memory::reserve(held, bytes.len())?;
                held.extend_from_slice(bytes);
                Ok(())
            }
        }
    }

    /// Returns how many bytes have been unpacked.
    fn end_text(self, target: &mut dyn Target) -> Result<u64> {
        let Self { name, packing, mut text, .. } = self;
        let rest = match packing {
            Packing::Unknown(bytes) => bytes,
            Packing::Plain => Vec::new(),
            Packing::Gzip(decoder) => decoder.finish().map_err(damaged("gzip"))?,
            Packing::Zip(_) => return Err(Code::InvalidFile.because("unpack this inner zip first")),
        };
        text.write(target, &name, &rest)?;
        text.lines.close()?;
        text.pass_on(target, &name, true)?;
        if let Form::Table(table) = text.form {
            table.end(target, &name)?;
        }
        Ok(text.unpacked)
    }
}

impl Text {
    fn write(&mut self, target: &mut dyn Target, name: &str, bytes: &[u8]) -> Result<()> {
        self.unpacked += bytes.len() as u64;
        check_unpacked(self.packed, self.unpacked)?;
        self.lines.append(bytes)?;
        self.pass_on(target, name, false)
    }

    fn pass_on(&mut self, target: &mut dyn Target, name: &str, is_last: bool) -> Result<()> {
        if let Form::Unknown = self.form {
            self.form = match is_json(&self.lines.pending) {
                Some(true) => Form::Json(Box::default()),
                None if !is_last && self.lines.pending.len() < PIECE => return Ok(()),
                _ => Form::Table(Table::Head(Head::default())),
            };
        }
        match &mut self.form {
            Form::Unknown => Ok(()),
            Form::Table(table) => self.lines.cut(|line| table.line(target, name, line)),
            Form::Json(json) => json.take(target, name, &mut self.lines.pending, is_last),
        }
    }
}

async fn unzip(bytes: &[u8], target: &mut dyn Target, pace: &Pace) -> Result<()> {
    let archive = ZipArchive::from_slice(bytes).map_err(damaged("zip"))?;
    let mut entries = Vec::new();
    for entry in archive.entries() {
        let entry = entry.map_err(damaged("zip"))?;
        ensure!(entries.len() < MAX_ZIP_FILES, LimitExceeded, "it has over {MAX_ZIP_FILES} files");
        let name = decode(entry.file_path().as_bytes()).into_owned();
        memory::room_for(0)?;
        memory::push(&mut entries, (name, entry))?;
    }
    let is_complete = entries.len() as u64 >= archive.entries_hint();
    ensure!(is_complete, InvalidFile, "the zip's list of files is damaged");
    memory::room_for(entries.iter().map(|entry| entry.0.len() + size_of_val(entry) + 64).sum())?;
    entries.retain(|(_, entry)| !entry.is_dir());
    entries.arrange_by(|a, b| compare_ids(&a.0, &b.0));
    let names = Vec::from_iter(entries.iter().map(|entry| entry.0.as_str()));
    let is_workbook = names.contains(&"[Content_Types].xml") || names.contains(&"content.xml");
    ensure!(!is_workbook, InvalidFile, "this is a workbook; save its sheet as CSV");

    let chosen = Vec::from_iter(target.select(&names).into_iter().map(|place| &entries[place]));
    let sizes = chosen.iter().map(|(_, entry)| entry.uncompressed_size_hint());
    let (packed, total) = (bytes.len() as u64, sizes.fold(0, u64::saturating_add));
    check_unpacked(packed, total)?;
    let (mut piece, mut done, mut unpacked) = (vec![0; PIECE], 0, 0);
    for (name, entry) in chosen {
        let mut contents = open(&archive, entry).map_err(at(name))?;
        let mut file = File::new(name, None);
        (file.text.packed, file.text.unpacked) = (packed, unpacked);
        while let length @ 1.. =
            contents.read(&mut piece).map_err(damaged("zip")).map_err(at(name))?
        {
            done += length as u64;
            ensure!(done <= total, InvalidFile, "the zip holds more than its list of files says");
            file.take(target, &piece[..length]).map_err(at(name))?;
            pace.checkpoint("reading", (done / 2) as usize, (total / 2) as usize).await;
        }
        unpacked = file.end_text(target).map_err(at(name))?;
    }
    Ok(())
}

/// An entry's contents, which fail at their end if the checksum does.
fn open<'a>(
    archive: &'a ZipSliceArchive<&[u8]>,
    entry: &ZipFileHeaderRecord,
) -> Result<impl Read + use<'a>> {
    ensure!(!entry.flags().is_encrypted(), InvalidFile, "it has a password; unpack it first");
    let found = archive.get_entry(entry.wayfinder()).map_err(damaged("zip"))?;
    let contents: Box<dyn Read> = match entry.compression_method() {
        CompressionMethod::STORE => Box::new(found.data()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(found.data())),
        _ => {
            return Err(Code::InvalidFile.because("it is not packed with deflate; unpack it first"));
        }
    };
    Ok(found.verifying_reader(contents))
}

fn check_zip_size(bytes: u64) -> Result<usize> {
    ensure!(bytes <= MAX_ZIP_BYTES, LimitExceeded, "the zip is over {MAX_ZIP_BYTES} bytes");
    Ok(bytes as usize)
}

fn check_unpacked(packed: u64, unpacked: u64) -> Result<()> {
    ensure!(
        unpacked <= MAX_UNPACKED_BYTES,
        LimitExceeded,
        "it holds over {MAX_UNPACKED_BYTES} bytes of text"
    );
    ensure!(
        unpacked <= HARMLESS_BYTES.max(packed * MAX_RATIO),
        LimitExceeded,
        "it unpacks to over {MAX_RATIO} times its size"
    );
    Ok(())
}

fn damaged<E: Display>(kind: &str) -> impl Fn(E) -> Error {
    move |cause| Code::InvalidFile.because(format!("the {kind} cannot be unpacked ({cause})"))
}

/// Puts a file's name before the message of an error.
fn at(name: &str) -> impl Fn(Error) -> Error + use<> {
    let name = name.to_owned();
    move |error| error.in_file(&name)
}
