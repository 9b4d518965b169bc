//! Replaces the generated world in a folder with another, atomically.
//!
//! 1. New files are appended to a spool: one temporary file with no name, which the system removes
//!    however the program ends. The folder is not touched.
//! 2. When the world is complete, each file that would be replaced is checked against the [`Manifest`].
//! 3. The files are copied out of the spool, and renamed into place in one [`Transaction`].
//! 4. Unchanged files of the old world that the new one does not have are removed.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::manifest::{Entry, Manifest, Origin, is_file_name};
use crate::formats::Problem;
use crate::formats::whole::{Transaction, check_replaceable, unwritable};

/// The name of the manifest in a world's folder.
pub(super) const MANIFEST_FILE: &str = ".generated.json";

/// Which existing files may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Replace {
    /// Only those that an export wrote, and that are unchanged.
    Generated,
    /// Any that has the name of a new file.
    Any,
}

/// A folder, and the files that are waiting to go into it.
#[derive(Debug)]
pub(super) struct WorldFolder {
    pub(super) path: PathBuf,
    replace: Replace,
    /// The manifest of the world that is in the folder now.
    old_manifest: Manifest,
    spool: File,
    /// The files in the spool, in order.
    new_files: Vec<Entry>,
}

impl WorldFolder {
    pub(super) fn open(path: &Path, replace: Replace) -> Result<Self, Problem> {
        // The spool goes on the folder's own disk, which must have the room anyway.
        let existing = path
            .ancestors()
            .find(|ancestor| ancestor.exists())
            .unwrap_or(Path::new("."));
        let spool = tempfile::tempfile_in(existing).map_err(|error| unusable(path, &error))?;
        let old_manifest = load_manifest(path, replace)?;
        Ok(Self {
            path: path.to_owned(),
            replace,
            old_manifest,
            spool,
            new_files: Vec::new(),
        })
    }

    /// Refuses `name` if a file of that name may not be written.
    pub(super) fn check(&self, name: &str) -> Result<(), Problem> {
        let path = self.path.join(name);
        if !is_file_name(name) {
            return Err(Problem::new(
                path,
                "this is not a file in the world's folder",
                "use no slash",
            ));
        }
        if check_replaceable(&path)?.is_none() || self.replace == Replace::Any {
            return Ok(());
        }
        let cause = match self.old_manifest.origin(&self.path, name) {
            Origin::Generated => return Ok(()),
            Origin::Edited => "this file has changed since it was generated, and would be lost",
            Origin::Unknown => {
                "there is no record that this file was generated, and it would be lost"
            }
        };
        Err(Problem::new(
            path,
            cause,
            "move it, name another folder, or replace it with --force",
        ))
    }

    /// Adds a file to the new world.
    pub(super) fn add(&mut self, name: &str, content: &[u8]) -> Result<(), Problem> {
        let path = self.path.join(name);
        if self.new_files.iter().any(|entry| entry.name == name) {
            return Err(Problem::new(
                path,
                "the world already has a file of this name",
                "use another name",
            ));
        }
        self.spool
            .seek(SeekFrom::Start(self.spooled_bytes()))
            .and_then(|_| self.spool.write_all(content))
            .map_err(|error| unwritable(&path, &error))?;
        self.new_files.push(Entry::new(name, content));
        Ok(())
    }

    /// Puts the new world in place of the old one.
    pub(super) fn commit(mut self) -> Result<(), Problem> {
        fs::create_dir_all(&self.path).map_err(|error| unusable(&self.path, &error))?;
        // Two exports to one folder take turns, on systems where a folder can be locked.
        let _lock = File::open(&self.path).and_then(|folder| folder.lock().map(|()| folder));
        // The folder may have changed while the world was being made.
        self.old_manifest = load_manifest(&self.path, self.replace)?;
        for entry in &self.new_files {
            self.check(&entry.name)?;
        }

        let manifest_path = self.path.join(MANIFEST_FILE);
        let both_worlds = Manifest::new([&self.old_manifest.files[..], &self.new_files].concat());
        let mut transaction = Transaction::new();
        // If the power fails between renames, the next export still knows the files of both worlds.
        transaction.stage(&manifest_path, |file| {
            file.write_all(&both_worlds.to_json())
        })?;
        let mut end = self.spooled_bytes();
        // The last file is taken first and cut off the spool, so that the disk never holds the new world twice.
        for entry in self.new_files.iter().rev() {
            let start = end - entry.bytes;
            transaction.stage(&self.path.join(&entry.name), |file| {
                self.spool.seek(SeekFrom::Start(start))?;
                io::copy(&mut (&self.spool).take(entry.bytes), file)?;
                self.spool.set_len(start)
            })?;
            end = start;
        }
        transaction.stage(&manifest_path, |file| {
            file.write_all(&Manifest::new(self.new_files.clone()).to_json())
        })?;
        transaction.commit()?;
        self.remove_stale_files();
        Ok(())
    }

    fn spooled_bytes(&self) -> u64 {
        self.new_files.iter().map(|entry| entry.bytes).sum()
    }

    /// Removes the files that only the old world has, except any that the user has edited, replaced
    /// with a link, or made read-only.
    fn remove_stale_files(&self) {
        for Entry { name, .. } in &self.old_manifest.files {
            let path = self.path.join(name);
            let is_stale = !self.new_files.iter().any(|entry| entry.name == *name);
            let is_writable_file = path
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_file() && !metadata.permissions().readonly());
            if is_stale
                && is_writable_file
                && self.old_manifest.origin(&self.path, name) == Origin::Generated
            {
                // The new world is complete whether or not this works.
                _ = fs::remove_file(path);
            }
        }
    }
}

fn load_manifest(folder: &Path, replace: Replace) -> Result<Manifest, Problem> {
    let path = folder.join(MANIFEST_FILE);
    check_replaceable(&path)?;
    match Manifest::load(&path) {
        Err(_) if replace == Replace::Any => Ok(Manifest::new(Vec::new())),
        loaded => loaded,
    }
}

fn unusable(folder: &Path, error: &io::Error) -> Problem {
    let cause = format!("the folder cannot be made or written to: {}", error.kind());
    Problem::new(folder, cause, "name a place that may be written to")
}
