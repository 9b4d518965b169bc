//! The most that a file may hold. Past these it is refused before room is made for it.

use std::path::Path;

use super::Problem;

/// A limit, and what it counts.
#[derive(Clone, Copy)]
pub(crate) struct Limit(u64, &'static str);

pub(super) const FILE: Limit = Limit(2 << 30, "bytes");
/// For a scene, a script or a file of rules, whose tree takes many times its size.
pub(crate) const DOCUMENT: Limit = Limit(64 << 20, "bytes");
/// Of any one kind of table, such as `[[source]]`.
pub(crate) const TABLES: Limit = Limit(100_000, "tables of one kind");
pub(crate) const TRIANGLES: Limit = Limit(20_000_000, "triangles");
pub(super) const CELLS: Limit = Limit(crate::shape::Grid::MAX_CELLS, "cells");

impl Limit {
    #[cfg(feature = "worldgen")]
    pub(crate) const fn max(self) -> usize {
        self.0 as usize
    }

    pub(super) fn check(self, path: &Path, count: u64) -> Result<(), Problem> {
        let Self(most, what) = self;
        let fault = || {
            Problem::new(
                path,
                format!("the file has {count} {what}, and at most {most} are read"),
                "split it, or make it coarser",
            )
        };
        (count <= most).then_some(()).ok_or_else(fault)
    }
}
