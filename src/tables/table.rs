//! The bytes of a table, on huge pages where the system grants them.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use super::TableError;

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed, page-aligned memory in which to build a table.
pub struct Buffer {
    map: MmapMut,
    len: usize,
}

impl Buffer {
    /// `len` bytes of zeros.
    pub fn zeroed(len: usize) -> Result<Buffer, TableError> {
        // Linux aligns a mapping for huge pages only if its length is a multiple of theirs.
        let mapped = if len >= HUGE_PAGE / 4 { len.next_multiple_of(HUGE_PAGE) } else { len.max(1) };
        let map = MmapMut::map_anon(mapped).map_err(|_| TableError::OutOfMemory(len))?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Buffer { map, len })
    }

    /// A copy of a table that was built elsewhere.
    pub fn copy_of(bytes: &[u8]) -> Result<Buffer, TableError> {
        let mut buffer = Buffer::zeroed(bytes.len())?;
        buffer.copy_from_slice(bytes);
        Ok(buffer)
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map[..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map[..self.len]
    }
}

/// A finished table.
pub struct Table {
    buffer: Buffer,
    /// How long it took to build, in this process or in an earlier one.
    pub(super) build_seconds: f64,
}

impl Table {
    pub(super) fn built(buffer: Buffer, build_seconds: f64) -> Table {
        Table { buffer, build_seconds }
    }

    /// Its contents, which start on a page boundary.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer
    }
}
