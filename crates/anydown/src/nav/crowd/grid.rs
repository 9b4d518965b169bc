//! A spatial hash of travellers, which is rebuilt in place on every tick by a counting sort.

use glam::{IVec3, Vec3};

use crate::nav::follow::{Nearest, Traveller};

/// The side of a cell, as a factor on the travellers' mean range.
const CELL_FACTOR: f32 = 1.5;
/// A traveller whose radius is over this fraction of a cell is kept out of the cells.
const MAX_RADIUS_FRACTION: f32 = 0.5;
/// Looking a cell up takes about as long as testing this many travellers.
const TESTS_PER_CELL: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    base: Vec3,
    radius: f32,
    cell: IVec3,
    index: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    cells_per_metre: f32,
    /// The greatest radius in the cells, in metres.
    max_radius: f32,
    /// The entries of each bucket in turn. The last bucket holds those that are too large for a cell.
    entries: Vec<Entry>,
    /// The index in `entries` at which each bucket starts, and then their number.
    starts: Vec<u32>,
    /// The entries in the order of the travellers, each with its bucket.
    unsorted: Vec<(usize, Entry)>,
}

impl Grid {
    pub(super) fn rebuild(&mut self, travellers: &[Traveller]) {
        // The geometric mean is not swayed by one that falls at great speed. The bits of a float are nearly its logarithm.
        let bits: u64 = travellers
            .iter()
            .map(|traveller| u64::from(traveller.range.to_bits()))
            .sum();
        let mean_range = f32::from_bits((bits / travellers.len().max(1) as u64) as u32);
        self.cells_per_metre = (mean_range * CELL_FACTOR).recip();
        self.starts.clear();
        self.starts
            .resize((travellers.len() * 2).next_power_of_two() + 2, 0);
        self.max_radius = 0.0;
        self.unsorted.clear();
        for traveller in travellers {
            let entry = Entry {
                base: traveller.base(),
                radius: traveller.radius,
                cell: self.cell(traveller.base()),
                index: traveller.index,
            };
            let bucket = if entry.radius * self.cells_per_metre < MAX_RADIUS_FRACTION {
                self.max_radius = self.max_radius.max(entry.radius);
                self.bucket(entry.cell)
            } else {
                self.oversize_bucket()
            };
            self.starts[bucket] += 1;
            self.unsorted.push((bucket, entry));
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.entries.resize(travellers.len(), Entry::default());
        for &(bucket, entry) in &self.unsorted {
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] = entry;
        }
    }

    fn cell(&self, point: Vec3) -> IVec3 {
        /// Adding this makes coordinates positive, so that the cast rounds down.
        const BIAS: f64 = (1 << 30) as f64;
        ((point * self.cells_per_metre).as_dvec3() + BIAS).as_ivec3()
    }

    /// Returns the bucket that follows those of the cells, whose number is a power of two.
    fn oversize_bucket(&self) -> usize {
        self.starts.len() - 2
    }

    fn bucket(&self, cell: IVec3) -> usize {
        /// Large odd numbers, one for each axis. The hash is the same on every platform.
        const MULTIPLIERS: IVec3 = IVec3::new(73_856_093, 19_349_663, 83_492_791);
        let terms = cell.wrapping_mul(MULTIPLIERS);
        let hash = terms.x.wrapping_add(terms.y).wrapping_add(terms.z) as u32;
        (hash ^ (hash >> 16)) as usize & (self.oversize_bucket() - 1)
    }

    fn in_bucket(&self, bucket: usize) -> &[Entry] {
        &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    pub(super) fn nearest(&self, own: &Traveller) -> Nearest {
        let base = own.base();
        let mut nearest = Nearest::to(own);
        // Cells may share a bucket, so an entry counts only when its own cell is visited.
        let offer = |nearest: &mut Nearest, entries: &[Entry], cell: Option<IVec3>| {
            for entry in entries {
                let distance_squared = entry.base.distance_squared(base);
                if nearest.wants(distance_squared, entry.radius)
                    && entry.index != own.index
                    && cell.is_none_or(|cell| cell == entry.cell)
                {
                    nearest.insert(distance_squared, entry.radius, entry.index);
                }
            }
        };
        let side = (own.range + self.max_radius) * 2.0 * self.cells_per_metre + 1.0;
        let is_worth_cells = side * side * side * TESTS_PER_CELL < self.entries.len() as f32;
        if !is_worth_cells {
            offer(&mut nearest, &self.entries, None);
            return nearest;
        }
        // In a dense crowd, the traveller's own cell shrinks the search.
        let home = self.cell(base);
        offer(&mut nearest, self.in_bucket(self.bucket(home)), Some(home));
        offer(&mut nearest, self.in_bucket(self.oversize_bucket()), None);
        let reach = nearest.reach + self.max_radius;
        let min = self.cell(base - reach);
        let max = self.cell(base + reach);
        for z in min.z..=max.z {
            for y in min.y..=max.y {
                for x in min.x..=max.x {
                    let cell = IVec3::new(x, y, z);
                    if cell != home {
                        offer(&mut nearest, self.in_bucket(self.bucket(cell)), Some(cell));
                    }
                }
            }
        }
        nearest
    }
}
