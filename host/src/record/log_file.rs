//! A log's file, which notices when it has been removed.

use std::fs::File;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

/// Writes to a removed file succeed and reach nobody, so here the flush after them fails.
pub(super) struct LogFile {
    pub path: PathBuf,
    pub file: File,
}

#[cfg(unix)]
impl LogFile {
    /// The number of the disk that it is on.
    pub fn device(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.dev())
    }

    /// A file that was only moved still has a link. Some file systems count none for any file.
    fn is_removed(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.nlink() == 0) && !self.path.exists()
    }
}

#[cfg(not(unix))]
impl LogFile {
    pub fn device(&self) -> io::Result<u64> {
        Ok(0)
    }

    fn is_removed(&self) -> bool {
        !self.path.exists()
    }
}

impl Write for LogFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_removed() {
            return Err(io::Error::new(io::ErrorKind::NotFound, "it or its folder was removed"));
        }
        Ok(())
    }
}
