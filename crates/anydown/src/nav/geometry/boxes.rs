//! A flat list of boxes. For the few hundred in a tile, a scan is faster than building a tree.

use glam::Vec3;

use crate::space::Aabb;

/// Two corners, laid out so that all six comparisons are one vector operation.
type Packed = [f32; 8];

fn pack(a: Vec3, b: Vec3) -> Packed {
    [a.x, a.y, a.z, 0.0, b.x, b.y, b.z, 0.0]
}

#[derive(Default)]
pub(in crate::nav) struct Boxes(Vec<Packed>);

impl Boxes {
    pub(in crate::nav) fn push(&mut self, bounds: &Aabb) {
        self.0.push(pack(bounds.min, -bounds.max));
    }

    /// Returns the indices of the boxes that overlap `region`, in order.
    #[inline]
    pub(in crate::nav) fn overlapping(&self, region: &Aabb) -> impl Iterator<Item = usize> {
        let limits = pack(region.max, -region.min);
        // `&` does not branch, which lets the compiler vectorize this.
        let overlaps =
            move |packed: &Packed| (0..8).fold(true, |all, i| all & (packed[i] <= limits[i]));
        let indexed = self.0.iter().enumerate();
        indexed.filter_map(move |(index, packed)| overlaps(packed).then_some(index))
    }
}

impl FromIterator<Aabb> for Boxes {
    fn from_iter<I: IntoIterator<Item = Aabb>>(boxes: I) -> Self {
        Self(Vec::from_iter(
            boxes
                .into_iter()
                .map(|bounds| pack(bounds.min, -bounds.max)),
        ))
    }
}
