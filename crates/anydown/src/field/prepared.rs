//! The pull of one source alone.
//!
//! 1. Transform the point into the source's frame, and find the weight of its bounds there.
//! 2. Measure the height above the ground, which is a signed distance to the shape.
//! 3. Look the height up in the layers, for the magnitude.
//! 4. Take the direction down the gradient of the height, unless the source has a fixed one.
//!
//! A source whose shape is a grid looks its pull up in the grid, in place of steps 2 to 4. With spin
//! gravity, the pull is centrifugal, and the layers only scale it.

use glam::Vec3;

use super::area::fade_weight;
use super::profile::{MAX_MAGNITUDE, Profile, ProfileSample, Side};
use super::spin::Spin;
use super::{Layer, Merge, Query, Source};
use crate::invalid::{Checked, Invalid, finite};
use crate::shape::{Distance, Shape};
use crate::space::{Aabb, Placement, Pose};

/// A source that is weaker than this, in m/s², is faint: it lets other gravity back in as it fades.
/// This is too weak to walk in, so low-gravity planets and rooms are not affected.
const FAINT_STRENGTH: f32 = 0.1;
/// Culling bounds are padded by this many metres, so that rounding never culls a source that takes part.
const BOUNDS_PADDING: f32 = 1e-3;
/// Culling bounds are also padded by this fraction of their distance from the origin.
const RELATIVE_BOUNDS_PADDING: f32 = 1e-5;
/// A source's reach is scaled by this, so that rounding never culls it where it takes part.
const REACH_PADDING_FACTOR: f32 = 1.0001;
/// A smoothed gradient has no direction unless it is longer than this fraction of the smoothing radius.
const MIN_GRADIENT_FRACTION: f32 = 1e-3;

/// One of each pair of opposite vertices of a unit icosahedron.
const ICOSAHEDRON_AXES: [Vec3; 6] = {
    const SHORT: f32 = 0.525_731_1;
    const LONG: f32 = 0.850_650_8;
    [
        Vec3::new(0.0, SHORT, LONG),
        Vec3::new(SHORT, LONG, 0.0),
        Vec3::new(LONG, 0.0, SHORT),
        Vec3::new(0.0, -SHORT, LONG),
        Vec3::new(-SHORT, LONG, 0.0),
        Vec3::new(LONG, 0.0, -SHORT),
    ]
};

/// What a source gives at a point where it takes part.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pull {
    pub(super) gravity: Vec3,
    /// The height above the source's ground, in metres.
    pub(super) height: f32,
    /// The magnitude over the source's strength, up to one.
    pub(super) presence: f32,
    /// The source's mass times its presence.
    pub(super) effective_mass: f32,
    /// The source's [`PreparedSource::exclusion`].
    pub(super) exclusion: f32,
    /// The index of the layer at this height.
    pub(super) layer: usize,
    pub(super) drag: f32,
    pub(super) merge: Merge,
    /// The fraction of the source's spin gravity that acts here. It is zero for any other source.
    pub(super) spin_fraction: f32,
}

impl Pull {
    /// Returns the distance by which the sources of a tier are compared. It is zero under the ground.
    pub(super) fn distance(&self) -> f32 {
        self.height.max(0.0)
    }

    /// Returns the presence with which the source overrides, and with which higher tiers defer to it.
    pub(super) fn merge_presence(&self) -> f32 {
        self.presence * self.exclusion
    }
}

/// What the broad phase needs in order to cull a source. It holds at every time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Influence {
    /// [`Pull::distance`] is never less than the distance to this box.
    pub(super) bounds: Aabb,
    /// The source takes no part farther than this many metres from `bounds`.
    pub(super) reach: f32,
    pub(super) mass: f32,
}

/// A valid source, with everything that can be computed ahead of a query.
#[derive(Clone, Debug)]
pub(super) struct PreparedSource {
    pub(super) source: Source,
    pub(super) influence: Influence,
    pub(super) above: Profile,
    pub(super) below: Profile,
    /// The fraction that the source keeps out of the gravity that would act without it. It is below
    /// one only for a faint source.
    pub(super) exclusion: f32,
    /// The source's [`Source::ground_strength`].
    strength: f32,
    pub(super) spin: Option<Spin>,
    /// The world pose, if it never changes.
    static_pose: Option<Pose>,
    /// Whether nothing is left of the source's shape, so that there is nothing to pull toward.
    is_empty: bool,
}

/// Returns how many metres outside its shape the layers of `source` end, or `None` if they never do.
#[cfg(feature = "scene")]
pub(crate) fn reach_of(source: &Source) -> Option<f32> {
    let above = profile(source, Side::Above).ok()?;
    let below = profile(source, Side::Below).ok()?;
    let outward = if source.inside { below } else { above };
    let reach = outward.reach() + source.offset.abs();
    (reach.is_finite() && !source.always_present).then_some(reach)
}

/// Builds the profile on one side of the ground.
fn profile(source: &Source, side: Side) -> Result<Profile, Invalid> {
    let mut profile = Profile::empty(side);
    fill_profile(&mut profile, source)?;
    Ok(profile)
}

/// Gives `profile` the source's layers on its side, with the defaults for what the source leaves out.
fn fill_profile(profile: &mut Profile, source: &Source) -> Checked {
    let half_side = source.shape.bounds().size().max_element() * 0.5;
    let core_radius = source.core_radius.unwrap_or(half_side);
    let core_radius = (core_radius.is_finite() && core_radius > 0.0).then_some(core_radius);

    let default = if profile.side == Side::Below && source.inside {
        [Layer::constant().until(source.thickness)]
    } else {
        [Layer::constant()]
    };
    let given: &[Layer] = match profile.side {
        Side::Above => &source.above,
        Side::Below => &source.below,
    };
    let layers = if given.is_empty() { &default } else { given };
    profile.fill(layers, source.ground_strength().abs(), core_radius)
}

fn exclusion(source: &Source) -> f32 {
    let strength = source.ground_strength();
    // A grid's pull is in its vectors, and a source with no strength takes no part.
    if source.always_present || matches!(source.shape, Shape::Grid(_)) || strength == 0.0 {
        return 1.0;
    }
    (strength.abs() / FAINT_STRENGTH).min(1.0)
}

fn influence(source: &Source, above: &Profile, below: &Profile) -> Influence {
    let reach_of = |profile: &Profile| {
        if source.always_present {
            f32::INFINITY
        } else {
            profile.reach()
        }
    };

    let mut reach = 0.0;
    let mut local_bounds = if let Shape::Grid(grid) = &source.shape {
        grid.bounds()
    } else if source.inside {
        let margin = reach_of(below) + source.offset.abs();
        source.shape.bounds().grown(margin)
    } else {
        reach = reach_of(above);
        source.shape.bounds().grown(source.offset.abs())
    };
    // The smaller of the two boxes culls better.
    if let Some(bounds) = &source.bounds {
        let limits = bounds.shape.bounds().placed(&bounds.pose);
        if local_bounds.is_finite() && limits.join(&local_bounds) == limits {
            let gaps = (limits.max - local_bounds.max).max(local_bounds.min - limits.min);
            reach = reach.min(gaps.length());
        } else {
            local_bounds = limits;
            reach = 0.0;
        }
    }

    let bounds = swept_bounds(&source.placement, &local_bounds);
    Influence {
        bounds,
        reach: reach * REACH_PADDING_FACTOR,
        mass: source.mass,
    }
}

/// Returns a box that holds `local` at every time, whatever the rounding.
pub(super) fn swept_bounds(placement: &Placement, local: &Aabb) -> Aabb {
    let bounds = placement.sweep(local);
    if !bounds.is_finite() {
        return bounds;
    }
    bounds.grown(BOUNDS_PADDING + bounds.radius() * RELATIVE_BOUNDS_PADDING)
}

fn static_pose(placement: &Placement) -> Option<Pose> {
    placement.is_still().then(|| placement.at_time(0.0).pose)
}

impl PreparedSource {
    pub(super) fn new(source: Source) -> Result<Self, Invalid> {
        source.check()?;
        source.shape.prepare();
        if let Some(bounds) = &source.bounds {
            bounds.shape.prepare();
        }
        let above = profile(&source, Side::Above)?;
        let below = profile(&source, Side::Below)?;
        Ok(Self {
            influence: influence(&source, &above, &below),
            above,
            below,
            exclusion: exclusion(&source),
            strength: source.ground_strength(),
            spin: Spin::of(&source),
            static_pose: static_pose(&source.placement),
            is_empty: source.shape.is_empty(),
            source,
        })
    }

    /// Brings up to date what depends on the source's placement, after that has changed.
    pub(super) fn update_placement(&mut self) {
        self.static_pose = static_pose(&self.source.placement);
        self.influence = influence(&self.source, &self.above, &self.below);
    }

    pub(super) fn set_strength(&mut self, strength: f32) -> Checked {
        finite("strength", strength)?;
        self.source.strength = strength;
        fill_profile(&mut self.above, &self.source)?;
        fill_profile(&mut self.below, &self.source)?;
        self.strength = self.source.ground_strength();
        self.exclusion = exclusion(&self.source);
        self.influence = influence(&self.source, &self.above, &self.below);
        Ok(())
    }

    /// Returns the world pose at the query's time, or `None` if the source is disabled, is empty, or
    /// is left out by the query's channel or frame.
    #[inline]
    pub(super) fn active_pose(&self, query: &Query<'_>) -> Option<Pose> {
        let source = &self.source;
        let is_on_channel = source.channels.is_empty()
            || source
                .channels
                .iter()
                .any(|name| query.channel == Some(name));
        if !source.enabled || self.is_empty || !is_on_channel || query.leaves_out(&source.placement)
        {
            return None;
        }
        self.static_pose
            .or_else(|| Some(source.placement.at_time(query.time).pose))
    }

    /// Looks `height` up in the layers above the ground, or in those below if it is negative.
    #[inline]
    pub(super) fn sample_layers(&self, height: f32) -> ProfileSample {
        if height >= 0.0 {
            self.above.sample(height.abs())
        } else {
            self.below.sample(height.abs())
        }
    }

    /// Returns the magnitude of the pull at `height`. For spin gravity, that is on a line from the rim to the axis.
    pub(super) fn strength_at(&self, height: f32) -> f32 {
        let magnitude = self.sample_layers(height).magnitude;
        let Some(spin) = &self.spin else {
            return magnitude;
        };
        let from_surface = height + self.source.offset;
        let outward_sign = if self.source.inside { -1.0 } else { 1.0 };
        (magnitude * spin.fraction_of_rim(from_surface * outward_sign)).min(MAX_MAGNITUDE)
    }

    /// Returns the source's pull, or `None` where it takes no part.
    #[inline]
    pub(super) fn pull(&self, query: &Query<'_>) -> Option<Pull> {
        let source = &self.source;
        let pose = self.active_pose(query)?;
        let local = pose.to_local(query.point);
        let weight = match &source.bounds {
            Some(bounds) => fade_weight(&bounds.shape, bounds.pose.to_local(local), bounds.fade)?,
            None => 1.0,
        };

        let mut pull = Pull {
            merge: source.merge,
            exclusion: self.exclusion,
            ..Pull::default()
        };
        let magnitude;
        let direction;
        if let Shape::Grid(grid) = &source.shape {
            if grid.bounds().distance_squared(local) != 0.0 {
                return None;
            }
            let vector = grid.vector(local);
            magnitude = vector.length().min(MAX_MAGNITUDE) * weight;
            direction = vector.normalize_or_zero();
        } else {
            let ground = self.ground(local)?;
            let sample = self.sample_layers(ground.distance);
            pull.height = ground.distance;
            pull.layer = sample.layer;
            pull.drag = sample.drag * self.exclusion;

            let down = match source.direction {
                Some(fixed) => fixed.normalize(),
                None if source.smoothing > 0.0 && sample.magnitude > 0.0 => {
                    -self.smoothed_up(local).unwrap_or(ground.normal)
                }
                None => -ground.normal,
            };
            magnitude = sample.magnitude * weight;
            direction = down * source.strength.signum();
        }

        pull.presence = if source.always_present {
            1.0
        } else if magnitude > 0.0 {
            (magnitude / self.strength.abs()).min(1.0)
        } else {
            return None;
        };
        pull.effective_mass = source.mass * pull.presence;
        pull.gravity = match &self.spin {
            None => pose.rotation * direction * magnitude,
            Some(spin) => {
                pull.spin_fraction = magnitude / self.strength.max(f32::MIN_POSITIVE);
                let centrifugal = spin.acceleration(local) * pull.spin_fraction;
                pose.rotation * centrifugal.clamp_length_max(MAX_MAGNITUDE)
            }
        };

        let is_finite = pull.gravity.is_finite() && pull.height.is_finite();
        (is_finite && pull.effective_mass > 0.0).then_some(pull)
    }

    /// Returns the height above the ground and the up direction, or `None` past the open end of a path.
    #[inline]
    fn ground(&self, local: Vec3) -> Option<Distance> {
        let mut surface = match &self.source.shape {
            Shape::Path(path) => {
                let nearest = path.nearest(local);
                if nearest.past_end.is_some() {
                    return None;
                }
                nearest.surface
            }
            shape => shape.measure(local),
        };
        if self.source.inside {
            surface = surface.inverted();
        }
        Some(surface.inflated(self.source.offset))
    }

    /// Returns the gradient of the height, by central differences across an icosahedron whose radius
    /// is the smoothing. Its vertices are spread evenly enough that planes and spheres keep their directions.
    fn smoothed_up(&self, local: Vec3) -> Option<Vec3> {
        let source = &self.source;
        let mut gradient = Vec3::ZERO;
        for axis in ICOSAHEDRON_AXES {
            let step = axis * source.smoothing;
            let ahead = source.shape.measure(local + step).distance;
            let behind = source.shape.measure(local - step).distance;
            gradient += axis * (ahead - behind);
        }
        let up = if source.inside { -gradient } else { gradient };
        (up.length() > source.smoothing * MIN_GRADIENT_FRACTION).then(|| up.normalize())
    }
}
