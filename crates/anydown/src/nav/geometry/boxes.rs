//! A flat list of boxes. For the few hundred in a tile, a scan is faster than building a tree.

use glam::Vec3;

use crate::space::Aabb;

/// Two corners, laid out so that all six comparisons are one vector operation.
type Packed = [f32; 8];

fn pack(a: Vec3, b: Vec3) -> Packed {
    [a.x, a.y, a.z, 0.0, b.x, b.y, b.z, 0.0]
}

/// This many boxes in a row share a box round them all. Those in a row are mostly near each other.
const GROUP_SIZE: usize = 16;

#[derive(Default)]
pub(in crate::nav) struct Boxes {
    boxes: Vec<Packed>,
    groups: Vec<Packed>,
}

impl Boxes {
    pub(in crate::nav) fn push(&mut self, bounds: &Aabb) {
        let packed = pack(bounds.min, -bounds.max);
        match self.groups.get_mut(self.boxes.len() / GROUP_SIZE) {
            Some(group) => *group = std::array::from_fn(|i| group[i].min(packed[i])),
            None => self.groups.push(packed),
        }
        self.boxes.push(packed);
    }

    /// Returns the indices of the boxes that overlap `region`, in order.
    #[inline]
    pub(in crate::nav) fn overlapping(&self, region: &Aabb) -> impl Iterator<Item = usize> {
        let limits = pack(region.max, -region.min);
        // `&` does not branch, which lets the compiler vectorize this.
        let overlaps =
            move |packed: &Packed| (0..8).fold(true, |all, i| all & (packed[i] <= limits[i]));
        let mut groups = self
            .groups
            .iter()
            .zip(self.boxes.chunks(GROUP_SIZE))
            .enumerate();
        let mut first = 0;
        let mut bits = 0_u32;
        std::iter::from_fn(move || {
            while bits == 0 {
                let (index, (_, members)) = groups.find(|(_, (group, _))| overlaps(group))?;
                first = index * GROUP_SIZE;
                for member in members.iter().rev() {
                    bits = bits << 1 | u32::from(overlaps(member));
                }
            }
            let index = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(index)
        })
    }
}

impl FromIterator<Aabb> for Boxes {
    fn from_iter<I: IntoIterator<Item = Aabb>>(all: I) -> Self {
        let mut boxes = Self::default();
        for bounds in all {
            boxes.push(&bounds);
        }
        boxes
    }
}
