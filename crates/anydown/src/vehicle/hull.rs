//! The shape with which a vehicle collides.

use glam::Vec3;

use crate::invalid::{Checked, Invalid, Within, between};
use crate::space::{Aabb, vector};

const MAX_CAPSULES: usize = 64;
/// The smallest radius of a capsule, in metres.
const MIN_RADIUS: f32 = 0.005;
/// The largest radius or coordinate of a capsule, in metres.
const MAX_EXTENT: f32 = 1000.0;
/// A box that is this many times as wide as it is thick is filled with one layer of capsules.
const FLAT_ASPECT: f32 = 2.5;
/// The radius of the capsules in a box of two layers, as a fraction of half its thickness.
const TWO_LAYER_RADIUS_FRACTION: f32 = 0.6;
/// The greatest distance between neighbouring capsules of a box, in radii. They overlap, so that
/// nothing thin slips between them.
const MAX_SPACING_RADII: f32 = 1.5;

/// One capsule of a [`Hull`], in the vehicle's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HullCapsule {
    /// The centre of one end's hemisphere.
    pub a: Vec3,
    /// The centre of the other end's hemisphere.
    pub b: Vec3,
    /// The radius in metres.
    pub radius: f32,
}

impl HullCapsule {
    fn bounds(&self) -> Aabb {
        Aabb::around([self.a, self.b]).grown(self.radius)
    }

    fn check(&self) -> Checked {
        check_point("a", self.a)?;
        check_point("b", self.b)?;
        between("radius", self.radius, MIN_RADIUS, MAX_EXTENT)
    }
}

/// The capsules with which a vehicle meets the world. Everything else meets the vehicle's solids.
///
/// The centre of their bounds is the vehicle's centre of mass.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    capsules: Vec<HullCapsule>,
    bounds: Aabb,
}

impl Hull {
    /// Creates a hull from 1 to 64 capsules.
    ///
    /// # Errors
    /// Fails if there are too few or too many, or one is invalid.
    pub fn new(capsules: impl IntoIterator<Item = HullCapsule>) -> Result<Self, Invalid> {
        let capsules = Vec::from_iter(capsules);
        if !(1..=MAX_CAPSULES).contains(&capsules.len()) {
            let cause = format!("there are {} capsules", capsules.len());
            let fix = format!("give from 1 to {MAX_CAPSULES}");
            return Err(Invalid::new("capsules", cause, fix));
        }
        let mut bounds = Aabb::EMPTY;
        for (index, capsule) in capsules.iter().enumerate() {
            capsule.check().within_item("capsules", index)?;
            bounds = bounds.join(&capsule.bounds());
        }
        Ok(Self { capsules, bounds })
    }

    /// Creates a box with rounded edges, from capsules that lie along its longest side.
    ///
    /// # Errors
    /// Fails if a side is under 2 cm or over 1 km long, or the centre is over 500 m from the origin.
    pub fn cuboid(center: impl Into<[f32; 3]>, size: impl Into<[f32; 3]>) -> Result<Self, Invalid> {
        let center = vector(center);
        let size = vector(size);
        for axis in 0..3 {
            between("size", size[axis], MIN_RADIUS * 4.0, MAX_EXTENT)?;
            between("center", center[axis], -MAX_EXTENT * 0.5, MAX_EXTENT * 0.5)?;
        }
        let half_size = size * 0.5;
        // Between equal sides, Y is the thinnest and Z is the longest.
        let mut axes = [1, 0, 2];
        axes.sort_by(|&a, &b| size[a].total_cmp(&size[b]));
        let [thin, wide, long] = axes;

        let is_flat = size[wide] >= size[thin] * FLAT_ASPECT;
        let layers: &[f32] = if is_flat { &[0.0] } else { &[-1.0, 1.0] };
        let radius_fraction = if is_flat {
            1.0
        } else {
            TWO_LAYER_RADIUS_FRACTION
        };
        let radius = half_size[thin] * radius_fraction;
        let core = half_size - radius;
        let gaps = (core[wide] * 2.0 / (radius * MAX_SPACING_RADII)).ceil() as usize;
        let gaps = gaps.clamp(1, MAX_CAPSULES - 1);

        let half_axis = Vec3::AXES[long] * core[long];
        let mut capsules = Vec::new();
        for layer in layers {
            for column in 0..=gaps {
                let mut middle = center;
                middle[thin] += core[thin] * layer;
                middle[wide] += core[wide] * (2.0 * column as f32 / gaps as f32 - 1.0);
                capsules.push(HullCapsule {
                    a: middle - half_axis,
                    b: middle + half_axis,
                    radius,
                });
            }
        }
        Self::new(capsules)
    }

    /// Returns the capsules.
    pub fn capsules(&self) -> &[HullCapsule] {
        &self.capsules
    }

    /// Returns the box round the capsules, in the vehicle's frame.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Returns the radius of the thinnest capsule, in metres. Built-in tolerances are in this unit.
    #[cfg(feature = "motion")]
    pub(super) fn thickness(&self) -> f32 {
        let radii = self.capsules.iter().map(|capsule| capsule.radius);
        radii.fold(f32::INFINITY, f32::min)
    }
}

/// Requires a point in a vehicle's frame that is not too far from its origin.
pub(super) fn check_point(key: &'static str, point: Vec3) -> Checked {
    for coordinate in point.to_array() {
        between(key, coordinate, -MAX_EXTENT, MAX_EXTENT)?;
    }
    Ok(())
}
