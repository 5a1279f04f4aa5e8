//! Reads the probes out of a `.lmbake` file, because a headless Godot drops them when it loads one.
//!
//! The file is Godot's binary resource format. Nothing in it is trusted: every count is checked
//! against the bytes that are left, and nesting is limited.

use std::io::Read;

use glam::Vec3;

use super::probes::{BakeError, BakedProbes, LARGEST_BAKE};

const DEEPEST: u32 = 8;
const NEWEST_FORMAT: u32 = 6;
const ZSTD: u32 = 2;
const HAS_UIDS: u32 = 2;
const DOUBLE_PRECISION: u32 = 4;
const HAS_SCRIPT_CLASS: u32 = 8;
const RESERVED_WORDS: usize = 11;
const HIGH_BIT: u32 = 1 << 31;

type Parsed<T> = Result<T, BakeError>;

impl BakedProbes {
    pub fn from_file(bytes: &[u8]) -> Parsed<Self> {
        match bytes.split_first_chunk() {
            _ if bytes.len() > LARGEST_BAKE => Err(BakeError::TooLarge),
            Some((b"RSRC", rest)) => read_resource(bytes, Cursor(rest)),
            Some((b"RSCC", rest)) => {
                decompress(Cursor(rest)).and_then(|plain| read_resource(&plain, Cursor(&plain)))
            }
            _ => Err(BakeError::NotABake),
        }
    }
}

fn decompress(mut file: Cursor) -> Parsed<Vec<u8>> {
    let (mode, block_size, total) = (file.word()?, file.word()? as usize, file.word()? as usize);
    if mode != ZSTD {
        return Err(BakeError::Unknown("compression other than Zstandard"));
    }
    if total > LARGEST_BAKE {
        return Err(BakeError::TooLarge);
    }
    let blocks = total.checked_div(block_size).ok_or(BakeError::Damaged)? + 1;
    let mut plain = Vec::new();
    for size in file.words(blocks)? {
        let wanted = block_size.min(total - plain.len()) as u64;
        let block = file.take(size as usize)?;
        if wanted > 0 {
            let decoder =
                ruzstd::decoding::StreamingDecoder::new(block).map_err(|_| BakeError::Damaged)?;
            decoder.take(wanted).read_to_end(&mut plain).map_err(|_| BakeError::Damaged)?;
        }
    }
    if plain.len() == total { Ok(plain) } else { Err(BakeError::Damaged) }
}

/// Offsets in the header count from the start of `whole`.
fn read_resource(whole: &[u8], mut header: Cursor) -> Parsed<BakedProbes> {
    let flags = read_preamble(&mut header)?;
    let names = header.list(Cursor::text)?;
    header.list(|external| {
        external.text().and(external.text())?;
        external.take(if flags & HAS_UIDS != 0 { 8 } else { 0 }).map(drop)
    })?;
    let offsets = header.list(|internal| internal.text().and(internal.long()))?;
    let main = offsets.last().and_then(|offset| whole.get(usize::try_from(*offset).ok()?..));
    let mut main = Cursor(main.ok_or(BakeError::Damaged)?);
    main.text()?;
    for _ in 0..main.word()? {
        let name = *names.get(main.word()? as usize).ok_or(BakeError::Damaged)?;
        if let (b"probe_data", Stored::Dictionary(parts)) = (name, main.value(0)?) {
            return assemble(&parts);
        }
    }
    Err(BakeError::NoProbes)
}

/// Returns the file's flags.
fn read_preamble(header: &mut Cursor) -> Parsed<u32> {
    let (big_endian, _real64, _major, _minor) =
        (header.word()?, header.word()?, header.word()?, header.word()?);
    if big_endian != 0 {
        return Err(BakeError::Unknown("big-endian"));
    }
    if header.word()? > NEWEST_FORMAT {
        return Err(BakeError::Unknown("a newer resource format"));
    }
    if header.text()? != b"LightmapGIData" {
        return Err(BakeError::NotABake);
    }
    let (_import_data, flags, _uid) = (header.long()?, header.word()?, header.long()?);
    if flags & DOUBLE_PRECISION != 0 {
        return Err(BakeError::Unknown("double precision"));
    }
    if flags & HAS_SCRIPT_CLASS != 0 {
        header.text()?;
    }
    header.take(RESERVED_WORDS * 4).map(|_| flags)
}

fn assemble(parts: &[(&[u8], Stored)]) -> Parsed<BakedProbes> {
    let words =
        |key: &str, wanted: u32| match parts.iter().find(|(name, _)| *name == key.as_bytes()) {
            Some((_, Stored::Words(tag, bytes))) if *tag == wanted => {
                Cursor(bytes).words(bytes.len() / 4)
            }
            _ => Err(BakeError::Damaged),
        };
    let vectors = |key: &str, wanted: u32, stride: usize| -> Parsed<Vec<Vec3>> {
        let floats: Vec<f32> = words(key, wanted)?.into_iter().map(f32::from_bits).collect();
        Ok(floats.chunks_exact(stride).map(Vec3::from_slice).collect())
    };
    let integers = |key: &str| -> Parsed<Vec<i32>> {
        Ok(words(key, tag::INTEGERS)?.into_iter().map(|it| it as i32).collect())
    };
    let bounds = vectors("bounds", tag::BOUNDS, 3)?;
    let mut probes = BakedProbes::new(
        (bounds[0], bounds[1]),
        vectors("points", tag::VECTORS, 3)?,
        &vectors("sh", tag::COLOURS, 4)?,
        &integers("tetrahedra")?,
        &integers("bsp")?,
    )?;
    probes.is_interior = words("interior", tag::BOOL).is_ok_and(|flag| flag != [0]);
    Ok(probes)
}

/// Godot's numbers for the types that a bake holds.
mod tag {
    pub const NIL: u32 = 1;
    pub const BOOL: u32 = 2;
    pub const INT: u32 = 3;
    pub const FLOAT: u32 = 4;
    pub const STRING: u32 = 5;
    pub const RECT: u32 = 11;
    pub const BOUNDS: u32 = 15;
    pub const NODE_PATH: u32 = 22;
    pub const OBJECT: u32 = 24;
    pub const DICTIONARY: u32 = 26;
    pub const ARRAY: u32 = 30;
    pub const INTEGERS: u32 = 32;
    pub const VECTORS: u32 = 35;
    pub const COLOURS: u32 = 36;
    pub const LONG: u32 = 40;
    pub const DOUBLE: u32 = 41;
    pub const STRING_NAME: u32 = 44;
}

enum Stored<'a> {
    Text(&'a [u8]),
    Words(u32, &'a [u8]),
    Dictionary(Vec<(&'a [u8], Stored<'a>)>),
    Other,
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, bytes: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..bytes).ok_or(BakeError::Damaged)
    }

    fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| BakeError::Damaged)
    }

    fn word(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn long(&mut self) -> Parsed<u64> {
        self.array().map(u64::from_le_bytes)
    }

    fn words(&mut self, count: usize) -> Parsed<Vec<u32>> {
        let (words, _) = self.take(count.saturating_mul(4))?.as_chunks();
        Ok(words.iter().copied().map(u32::from_le_bytes).collect())
    }

    fn text(&mut self) -> Parsed<&'a [u8]> {
        let length = self.word()? as usize;
        self.take(length).map(|text| text.strip_suffix(&[0]).unwrap_or(text))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        (0..self.word()? & !HIGH_BIT).map(|_| item(self)).collect()
    }

    fn value(&mut self, depth: u32) -> Parsed<Stored<'a>> {
        if depth > DEEPEST {
            return Err(BakeError::Damaged);
        }
        let tag = self.word()?;
        let words = match tag {
            tag::NIL => 0,
            tag::BOOL | tag::INT | tag::FLOAT => 1,
            tag::LONG | tag::DOUBLE => 2,
            tag::RECT => 4,
            tag::BOUNDS => 6,
            // An empty reference is its kind alone; any other has an index too.
            tag::OBJECT => usize::from(self.word()? != 0),
            tag::INTEGERS => self.word()? as usize,
            tag::VECTORS => (self.word()? as usize).saturating_mul(3),
            tag::COLOURS => (self.word()? as usize).saturating_mul(4),
            tag::STRING | tag::STRING_NAME => return self.text().map(Stored::Text),
            tag::NODE_PATH => return self.skip_node_path().map(|()| Stored::Other),
            tag::ARRAY => {
                return self.list(|it| it.value(depth + 1).map(drop)).map(|_| Stored::Other);
            }
            tag::DICTIONARY => return self.list(|it| it.entry(depth + 1)).map(Stored::Dictionary),
            _ => return Err(BakeError::Unknown("a value of an unexpected type")),
        };
        self.take(words.saturating_mul(4)).map(|bytes| Stored::Words(tag, bytes))
    }

    fn entry(&mut self, depth: u32) -> Parsed<(&'a [u8], Stored<'a>)> {
        let key = if let Stored::Text(key) = self.value(depth)? { key } else { &[] };
        Ok((key, self.value(depth)?))
    }

    fn skip_node_path(&mut self) -> Parsed<()> {
        let (names, subnames) =
            (u16::from_le_bytes(self.array()?), u16::from_le_bytes(self.array()?) & 0x7fff);
        for _ in 0..u32::from(names) + u32::from(subnames) {
            // A name is an index into the header's list, or else the length of text that follows.
            let name = self.word()?;
            self.take(if name & HIGH_BIT != 0 { (name & !HIGH_BIT) as usize } else { 0 })?;
        }
        Ok(())
    }
}
