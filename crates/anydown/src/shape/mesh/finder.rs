//! Finds a mesh's nearest face from any distance.
//!
//! A patch of surface is nearly flat, so a flat can holds it far more tightly than a box along the
//! axes does, and few faces are left to try. Each node has eight cans side by side, which the
//! compiler measures together.

use glam::Vec3;

use super::Face;
use crate::shape::triangle::{area_vector, centroid, offset_to};
use crate::space::Aabb;

const WIDE: usize = 8;
/// Set on a child that is a face.
const FACE: u32 = 1 << 31;
/// Each level leaves at most seven children waiting, and a `u32` of faces needs eleven levels.
const WAITING: usize = 80;

type Lanes = [f32; WIDE];

#[derive(Clone, Default)]
#[repr(align(32))]
struct Node {
    center: [Lanes; 3],
    axis: [Lanes; 3],
    half_height: Lanes,
    radius: Lanes,
    children: [u32; WIDE],
    count: usize,
}

impl Node {
    /// The square of the distance from `p` to each can.
    #[inline]
    fn floors(&self, p: Vec3) -> Lanes {
        let (Self { center: [cx, cy, cz], axis: [ax, ay, az], .. }, mut floors) = (self, [0.0; WIDE]);
        let positive = |value: f32| if value > 0.0 { value } else { 0.0 };
        for i in 0..WIDE {
            let (x, y, z) = (p.x - cx[i], p.y - cy[i], p.z - cz[i]);
            let along = x * ax[i] + y * ay[i] + z * az[i];
            let aside = positive(positive(x * x + y * y + z * z - along * along).sqrt() - self.radius[i]);
            let beyond = positive(along.abs() - self.half_height[i]);
            // A little less, so that rounding never rules out the nearest face.
            floors[i] = (aside * aside + beyond * beyond) * 0.999_99;
        }
        floors
    }

    fn hold(&mut self, faces: &[Face], items: &[u32], child: u32) {
        let triangles = || items.iter().map(|&item| &faces[item as usize].corners);
        let lean = |sum: Vec3, area: Vec3| sum + if area.dot(sum) < 0.0 { -area } else { area };
        let axis = triangles().map(area_vector).fold(Vec3::ZERO, lean).normalize_or(Vec3::Y);
        let middle = Aabb::around(triangles().flatten().copied()).center();
        let (mut low, mut high, mut radius) = (f32::MAX, f32::MIN, 0.0_f32);
        for &corner in triangles().flatten() {
            let along = (corner - middle).dot(axis);
            (low, high, radius) =
                (low.min(along), high.max(along), radius.max((corner - middle - axis * along).length()));
        }
        let (center, slack, lane) =
            (middle + axis * (low + high) * 0.5, (middle.length() + radius) * 1e-6, self.count);
        (0..3).for_each(|part| (self.center[part][lane], self.axis[part][lane]) = (center[part], axis[part]));
        (self.half_height[lane], self.radius[lane]) = ((high - low) * 0.5 + slack, radius + slack);
        (self.children[lane], self.count) = (child, lane + 1);
    }
}

/// Its root is its last node.
pub(super) struct Finder(Vec<Node>);

impl Finder {
    pub(super) fn new(faces: &[Face]) -> Self {
        let (mut finder, centroids) =
            (Self(Vec::new()), Vec::from_iter(faces.iter().map(|face| centroid(&face.corners))));
        finder.grow(faces, &centroids, &mut Vec::from_iter(0..faces.len() as u32));
        finder
    }

    /// Adds a node over `items`, and returns its index.
    fn grow(&mut self, faces: &[Face], centroids: &[Vec3], items: &mut [u32]) -> u32 {
        let (mut node, each) = (Node::default(), WIDE.pow((items.len().max(2) - 1).ilog(WIDE)));
        group(centroids, items, each);
        for items in items.chunks_mut(each) {
            let child = if let [face] = *items { face | FACE } else { self.grow(faces, centroids, items) };
            node.hold(faces, items, child);
        }
        self.0.push(node);
        self.0.len() as u32 - 1
    }

    /// The nearest of `faces`, which it was made from, and the vector from it to `p`.
    pub(super) fn nearest(&self, faces: &[Face], p: Vec3) -> (usize, Vec3) {
        let (mut least, mut best) = (f32::INFINITY, (0, p - faces[0].corners[0]));
        let (mut waiting, mut len, mut child) = ([(0.0_f32, 0_u32); WAITING], 0, self.0.len() as u32 - 1);
        loop {
            if child & FACE == 0 {
                let (node, first) = (&self.0[child as usize], len);
                let (floors, mut nearest) = (node.floors(p), (f32::INFINITY, len));
                for (floor, child) in floors.into_iter().zip(node.children).take(node.count) {
                    waiting[len] = (floor, child);
                    nearest = std::hint::select_unpredictable(floor < nearest.0, (floor, len), nearest);
                    len += usize::from(floor < least);
                }
                if len > first {
                    waiting.swap(nearest.1, len - 1);
                }
            } else {
                let face = (child ^ FACE) as usize;
                let offset = offset_to(&faces[face].corners, faces[face].normal, p);
                if offset.length_squared() < least {
                    (least, best) = (offset.length_squared(), (face, offset));
                }
            }
            let Some(next) = waiting[..len].iter().rposition(|&(floor, _)| floor < least) else {
                return best;
            };
            (len, child) = (next, waiting[next].1);
        }
    }
}

/// Orders `items` so that each run of `each` is compact.
fn group(centroids: &[Vec3], items: &mut [u32], each: usize) {
    if items.len() > each {
        let axis = Aabb::around(items.iter().map(|&item| centroids[item as usize])).size().max_position();
        let (half, along) =
            (items.len().div_ceil(each) / 2 * each, |item: u32| centroids[item as usize][axis]);
        items.select_nth_unstable_by(half, |&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        let (first, second) = items.split_at_mut(half);
        group(centroids, first, each);
        group(centroids, second, each);
    }
}
