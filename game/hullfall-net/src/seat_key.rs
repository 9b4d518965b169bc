//! The secret that identifies a player across reconnections, and so gets them their seat back.
//!
//! A key never leaves its machine. Each host is sent a *ticket*: the HMAC of that host's
//! certificate fingerprint under the key. A ticket is therefore useless at any other host, and two
//! hosts cannot tell that they have had the same guest.

use std::fmt::{self, Debug};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use anydown::formats::Problem;
use ring::hmac;

use crate::crypto::{Secret, new_secret};
use crate::invite::Fingerprint;
use crate::protocol::{MAX_DISPLAY_NAME_CHARS, sanitize};

/// The folder, inside a profile, that holds the keys.
const FOLDER: &str = "seat-keys";
/// The most bytes that are read from a key's file, which holds the secret and the name last used
/// with it.
const MAX_FILE_BYTES: u64 = 256;

/// The value that a player sends to one host in order to get the same seat each time.
pub(crate) type Ticket = Secret;

/// The secret that gets a player their own seat back.
#[derive(Clone)]
pub struct SeatKey {
    secret: Secret,
    /// The key's file, which stays locked while a game uses the key.
    _file: Option<Arc<File>>,
}

impl Debug for SeatKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SeatKey").finish_non_exhaustive()
    }
}

/// Opens or creates a file that only its owner may read.
fn open_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}

/// A key's file that this process has locked, and its content.
struct KeyFile {
    file: File,
    secret: Secret,
    last_name: Vec<u8>,
}

impl KeyFile {
    /// Locks and reads a file, unless another game has it. A new or truncated file gets a new
    /// secret.
    fn try_lock(path: &Path) -> io::Result<Option<Self>> {
        let file = open_private(path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        let mut bytes = Vec::new();
        (&file).take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(Some(match bytes.split_first_chunk() {
            Some((&secret, name)) => Self {
                file,
                secret,
                last_name: name.to_vec(),
            },
            None => Self {
                file,
                secret: new_secret(),
                last_name: Vec::new(),
            },
        }))
    }

    /// Locks the key in `folder` that was last used with `name`, or else the first free one, or
    /// else a new one.
    fn choose(folder: &Path, name: &str) -> io::Result<Self> {
        let mut first_free = None;
        let mut number = 0_u64;
        loop {
            number += 1;
            let path = folder.join(format!("{number}.key"));
            if !path.try_exists()?
                && let Some(key) = first_free
            {
                return Ok(key);
            }
            match Self::try_lock(&path)? {
                Some(key) if key.last_name == name.as_bytes() => return Ok(key),
                key => first_free = first_free.or(key),
            }
        }
    }

    /// Writes the secret and `name` through to the disk.
    fn save(&mut self, name: &str) -> io::Result<()> {
        let content = [&self.secret[..], name.as_bytes()].concat();
        self.file.rewind()?;
        self.file.write_all(&content)?;
        self.file.set_len(content.len() as u64)?;
        self.file.sync_data()
    }
}

impl SeatKey {
    /// Makes a key that is not stored. It gets its seat back after a dropped connection, but not
    /// after a restart.
    pub fn random() -> Self {
        Self {
            secret: new_secret(),
            _file: None,
        }
    }

    /// Claims a key that is stored in the folder `profile`, and that no other running game is
    /// using.
    ///
    /// The folder holds as many keys as there have been games using it at once. The free key that
    /// was last used with `name` is preferred, so that two players who share a profile each keep
    /// their own.
    ///
    /// # Errors
    /// If the folder cannot be read or written.
    pub fn claim(profile: &Path, name: &str) -> Result<Self, Problem> {
        let folder = profile.join(FOLDER);
        let name = sanitize(name, MAX_DISPLAY_NAME_CHARS);
        Self::claim_in(&folder, &name).map_err(|error| {
            let cause = format!(
                "the key to your seat cannot be stored, so a restart would lose the seat: {error}"
            );
            let fix = "make room on the disk, or check the folder's permissions";
            Problem::new(&folder, cause, fix)
        })
    }

    fn claim_in(folder: &Path, name: &str) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        // Choosing briefly locks each free key. The folder's lock stops another game from mistaking
        // that for use.
        let folder_lock = open_private(&folder.join("lock"))?;
        folder_lock.lock()?;
        let mut key = KeyFile::choose(folder, name)?;
        key.save(name)?;
        Ok(Self {
            secret: key.secret,
            _file: Some(key.file.into()),
        })
    }

    /// Returns the ticket for the host whose certificate has this fingerprint.
    pub(crate) fn ticket(&self, fingerprint: &Fingerprint) -> Ticket {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.secret);
        let tag = hmac::sign(&key, fingerprint);
        *tag.as_ref().first_chunk().expect("SHA-256 has 32 bytes")
    }
}
