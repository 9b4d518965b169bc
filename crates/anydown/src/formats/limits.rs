//! Limits on what a file may hold. A file that exceeds one is refused before memory is allocated for it.

use std::path::Path;

use super::Problem;

/// The maximum count of something in one file.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    max: u64,
    /// The plural noun for what is counted, as the error message shows it.
    unit: &'static str,
}

/// The size of any file is limited to 2 GiB.
pub(super) const FILE: Limit = Limit::new(2 << 30, "bytes");
/// A scene, a script or a rules file is limited to 64 MiB, because its parsed tree takes many times that.
pub(crate) const DOCUMENT: Limit = Limit::new(64 << 20, "bytes");
/// The length of any one array of tables, such as `[[source]]`, is limited.
pub(crate) const TABLES: Limit = Limit::new(100_000, "tables of one kind");
/// The triangles in one model are limited, counting each use and each instance of a glTF mesh.
pub(crate) const TRIANGLES: Limit = Limit::new(20_000_000, "triangles");
/// The cells in a vector field are limited to what a grid can hold.
pub(super) const CELLS: Limit = Limit::new(crate::shape::Grid::MAX_CELLS, "cells");

impl Limit {
    const fn new(max: u64, unit: &'static str) -> Self {
        Self { max, unit }
    }

    /// Returns the largest count that is accepted.
    #[cfg(feature = "worldgen")]
    pub(crate) const fn max(self) -> usize {
        self.max as usize
    }

    /// Refuses the file at `path` if `count` exceeds the limit.
    pub(super) fn check(self, path: &Path, count: u64) -> Result<(), Problem> {
        let Self { max, unit } = self;
        if count > max {
            let cause = format!("the file has {count} {unit}, and at most {max} are read");
            return Err(Problem::new(path, cause, "split it, or make it coarser"));
        }
        Ok(())
    }
}
