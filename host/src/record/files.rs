//! A recording's files: private, uniquely named, and gone again if the recording cannot start.

use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

pub(super) struct NewFiles {
    folder: PathBuf,
    stem: String,
    made: Vec<PathBuf>,
}

impl NewFiles {
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let folder = path::absolute(folder)?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        builder.mode(0o700);
        builder.recursive(true).create(&folder)?;

        // Forked workers share their random state, so the process and the time go in too.
        let now = SystemTime::now();
        let unique = RandomState::new().hash_one((std::process::id(), now)) >> 16;
        let time = humantime::format_rfc3339_seconds(now).to_string().replace(':', "-");
        Ok(Self { folder, stem: format!("{time}-{unique:012x}"), made: Vec::new() })
    }

    pub fn name(&self, extension: &str) -> String {
        format!("{}.{extension}", self.stem)
    }

    pub fn create(&mut self, extension: &str) -> io::Result<(PathBuf, File)> {
        let path = self.folder.join(self.name(extension));
        let mut options = File::options();
        #[cfg(unix)]
        options.mode(0o600);
        let file = options.write(true).create_new(true).open(&path)?;
        self.made.push(path.clone());
        Ok((path, file))
    }

    pub fn keep(mut self) {
        self.made.clear();
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        for path in &self.made {
            // The error that brought us here is the one to report.
            let _ = fs::remove_file(path);
        }
    }
}
