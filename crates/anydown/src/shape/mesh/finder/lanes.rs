//! Eight cans or eight faces side by side. The sums have no branches, so that the compiler does the
//! eight together, or does one for many points; and they give the same bits with any instructions.

use std::hint::select_unpredictable as select;

use glam::{DVec3, Vec3};

use crate::shape::mesh::Face;
use crate::shape::triangle::area_vector;
use crate::space::Aabb;

pub(super) const WIDE: usize = 8;

type Lanes = [f32; WIDE];

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[inline(always)]
fn get([x, y, z]: &[Lanes; 3], lane: usize) -> Vec3 {
    Vec3::new(x[lane], y[lane], z[lane])
}

fn set([x, y, z]: &mut [Lanes; 3], lane: usize, vector: Vec3) {
    (x[lane], y[lane], z[lane]) = vector.into();
}

/// A patch of surface is nearly flat, so a flat can holds it far more tightly than a box along the axes does.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(super) struct Cans {
    center: [Lanes; 3],
    axis: [Lanes; 3],
    half_height: Lanes,
    radius: Lanes,
    /// What each holds. A lane that holds nothing has [`Self::NOTHING`].
    pub(super) children: [u32; WIDE],
}

impl Cans {
    pub(super) const NOTHING: u32 = u32::MAX;

    pub(super) fn empty() -> Self {
        Self {
            children: [Self::NOTHING; WIDE],
            ..Self::default()
        }
    }

    /// The square of the distance from `p` to one can. It is never negative, and always a number.
    #[inline(always)]
    pub(super) fn floor(&self, lane: usize, p: Vec3) -> f32 {
        let offset = p - get(&self.center, lane);
        let along = offset.dot(get(&self.axis, lane));
        let aside =
            positive(positive(offset.length_squared() - along * along).sqrt() - self.radius[lane]);
        let beyond = positive(along.abs() - self.half_height[lane]);
        // A little less, so that rounding never rules out the nearest face.
        (aside * aside + beyond * beyond) * 0.999_99
    }

    pub(super) fn hold(&mut self, lane: usize, faces: &[Face], items: &[u32], child: u32) {
        let triangles = || items.iter().map(|&item| &faces[item as usize].corners);
        let lean = |sum: Vec3, area: Vec3| sum + if area.dot(sum) < 0.0 { -area } else { area };
        let axis = triangles()
            .map(area_vector)
            .fold(Vec3::ZERO, lean)
            .normalize_or(Vec3::Y);
        let middle = Aabb::around(triangles().flatten().copied()).center();
        let (mut low, mut high, mut radius) = (f32::MAX, f32::MIN, 0.0_f32);
        for &corner in triangles().flatten() {
            let along = (corner - middle).dot(axis);
            (low, high, radius) = (
                low.min(along),
                high.max(along),
                radius.max((corner - middle - axis * along).length()),
            );
        }
        let slack = (middle.length() + radius) * 1e-6;
        set(&mut self.center, lane, middle + axis * (low + high) * 0.5);
        set(&mut self.axis, lane, axis);
        (self.half_height[lane], self.radius[lane]) = ((high - low) * 0.5 + slack, radius + slack);
        self.children[lane] = child;
    }
}

/// Each face in a frame of its own, in which its corners are at (0, 0), (`length`, 0) and `apex`.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(super) struct Leaf {
    origin: [Lanes; 3],
    along: [Lanes; 3],
    across: [Lanes; 3],
    length: Lanes,
    apex: [Lanes; 2],
    /// With fewer than eight, some come twice.
    pub(super) faces: [u32; WIDE],
}

impl Leaf {
    pub(super) fn new(faces: &[Face], items: &[u32]) -> Self {
        let mut leaf = Self::default();
        for (lane, &item) in items.iter().cycle().take(WIDE).enumerate() {
            let [a, b, c] = faces[item as usize].corners.map(DVec3::from);
            // With the longest side as the base, the apex is over it, however thin the face.
            let longer = |one: [DVec3; 3], other: [DVec3; 3]| {
                if other[0].distance_squared(other[1]) > one[0].distance_squared(one[1]) {
                    other
                } else {
                    one
                }
            };
            let [a, b, c] = longer(longer([a, b, c], [b, c, a]), [c, a, b]);
            let along = (b - a).normalize();
            let across = (c - a)
                .reject_from_normalized(along)
                .normalize_or(along.any_orthonormal_vector());
            set(&mut leaf.origin, lane, a.as_vec3());
            set(&mut leaf.along, lane, along.as_vec3());
            set(&mut leaf.across, lane, across.as_vec3());
            (leaf.apex[0][lane], leaf.apex[1][lane]) =
                ((c - a).dot(along) as f32, (c - a).dot(across) as f32);
            (leaf.length[lane], leaf.faces[lane]) = (a.distance(b) as f32, item);
        }
        leaf
    }

    /// The square of the distance from `p` to one face.
    #[inline(always)]
    pub(super) fn square(&self, lane: usize, p: Vec3) -> f32 {
        let (offset, along, across) = (
            p - get(&self.origin, lane),
            get(&self.along, lane),
            get(&self.across, lane),
        );
        let (x, y, z) = (
            offset.dot(along),
            offset.dot(across),
            offset.dot(along.cross(across)),
        );
        let (length, apex_x, apex_y) = (self.length[lane], self.apex[0][lane], self.apex[1][lane]);
        // Mirrored, if need be, so that the nearer of the two short sides starts at the origin.
        let (x, apex_x) = (
            select(x > apex_x, length - x, x),
            select(x > apex_x, length - apex_x, apex_x),
        );
        let part = least(
            positive((x * apex_x + y * apex_y) / (apex_x * apex_x + apex_y * apex_y)),
            1.0,
        );
        let (off_x, off_y) = (x - apex_x * part, y - apex_y * part);
        let (is_outside, behind) = ((y * apex_x > x * apex_y) | (y > apex_y), positive(-x));
        let beside = select(is_outside, off_x * off_x + off_y * off_y, 0.0);
        z * z + select(y <= 0.0, behind * behind + y * y, beside)
    }
}
