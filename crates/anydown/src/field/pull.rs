//! The pull of one source alone.

use glam::Vec3;

use super::layer::{Profile, STRONGEST};
use super::{Layer, Merge, Query, Source, area};
use crate::invalid::Invalid;
use crate::shape::{Distance, Shape};
use crate::space::{Aabb, Placement, Pose};

/// A source weaker than this, in metres a second squared, lets other gravity back in as it fades.
/// It is too weak to walk in, so low-gravity planets and rooms are not affected.
const FAINT: f32 = 0.1;

/// What a source that takes part gives at a point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pull {
    pub(super) gravity: Vec3,
    pub(super) height: f32,
    /// From 0 to 1.
    pub(super) presence: f32,
    /// Mass times presence.
    pub(super) claim: f32,
    /// See [`Prepared::grip`].
    pub(super) grip: f32,
    pub(super) layer: usize,
    pub(super) drag: f32,
    pub(super) merge: Merge,
}

impl Pull {
    /// The distance that a handover compares.
    pub(super) fn distance(&self) -> f32 {
        self.height.max(0.0)
    }

    /// The presence with which it overrides, and with which higher tiers defer to it.
    pub(super) fn merge_presence(&self) -> f32 {
        self.presence * self.grip
    }
}

/// Where a source can matter, at any time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// [`Pull::distance`] is never less than the distance to this box...
    pub(super) bounds: Aabb,
    /// ... and the source takes no part farther than this from it.
    pub(super) reach: f32,
    pub(super) mass: f32,
}

/// A source that has been checked, with what can be worked out ahead of a query.
#[derive(Clone, Debug)]
pub(super) struct Prepared {
    pub(super) source: Source,
    pub(super) extent: Extent,
    pub(super) above: Profile,
    pub(super) below: Profile,
    /// How much of the gravity that would otherwise act it keeps out: 1, or less for a faint source.
    pub(super) grip: f32,
    /// The world pose, if it never changes.
    still: Option<Pose>,
}

/// How many metres outside its shape the layers of `source` end, or none if they never do.
#[cfg(feature = "scene")]
pub(crate) fn reach_of(source: &Source) -> Option<f32> {
    let (above, below) = profiles(source).ok()?;
    let outward = if source.inside { below } else { above };
    let reach = outward.reach() + source.offset.abs();
    (reach.is_finite() && !source.always_present).then_some(reach)
}

/// The profiles above and below the ground.
fn profiles(source: &Source) -> Result<(Profile, Profile), Invalid> {
    let half_side = source.shape.bounds().size().max_element() * 0.5;
    let core = source
        .core_radius
        .or(Some(half_side))
        .filter(|r| r.is_finite() && *r > 0.0);
    let profile = |key, layers: &[Layer], default: Layer| {
        let layers = if layers.is_empty() {
            &[default]
        } else {
            layers
        };
        Profile::new(key, layers, source.strength.abs(), core)
    };
    let floor = Layer {
        until: source.inside.then_some(source.thickness),
        ..Layer::constant()
    };
    Ok((
        profile("above", &source.above, Layer::constant())?,
        profile("below", &source.below, floor)?,
    ))
}

fn grip(source: &Source) -> f32 {
    // A grid's pull is in its vectors, and a source with no strength takes no part.
    if source.always_present || matches!(source.shape, Shape::Grid(_)) || source.strength == 0.0 {
        return 1.0;
    }
    (source.strength.abs() / FAINT).min(1.0)
}

impl Prepared {
    pub(super) fn new(source: Source) -> Result<Self, Invalid> {
        source.check()?;
        source.shape.prepare();
        source
            .bounds
            .iter()
            .for_each(|bounds| bounds.shape.prepare());
        let (above, below) = profiles(&source)?;
        let mut prepared = Self {
            above,
            below,
            extent: Extent {
                bounds: Aabb::EVERYWHERE,
                reach: 0.0,
                mass: source.mass,
            },
            grip: grip(&source),
            still: None,
            source,
        };
        prepared.place(prepared.source.placement.clone());
        Ok(prepared)
    }

    pub(super) fn place(&mut self, placement: Placement) {
        let source = &self.source;
        let endless = |profile: &Profile| {
            if source.always_present {
                f32::INFINITY
            } else {
                profile.reach()
            }
        };
        let (local, reach) = match (&source.bounds, &source.shape) {
            (Some(bounds), _) => (bounds.shape.bounds().placed(&bounds.pose), 0.0),
            (None, Shape::Grid(grid)) => (grid.bounds(), 0.0),
            (None, shape) if source.inside => (
                shape
                    .bounds()
                    .grown(endless(&self.below) + source.offset.abs()),
                0.0,
            ),
            (None, shape) => (
                shape.bounds().grown(source.offset.abs()),
                endless(&self.above),
            ),
        };
        let swept = placement.sweep(&local);
        // The margin covers rounding, so that the index never drops a source that takes part.
        let bounds = if swept.is_finite() {
            swept.grown(1e-3 + swept.radius() * 1e-5)
        } else {
            swept
        };
        self.extent = Extent {
            bounds,
            reach: reach * 1.0001,
            ..self.extent
        };
        self.still = placement.is_still().then(|| placement.at_time(0.0).pose);
        self.source.placement = placement;
    }

    /// Where it is for `query`; none if it is off, or is not on that channel.
    #[inline]
    pub(super) fn pose(&self, query: &Query<'_>) -> Option<Pose> {
        let Source {
            enabled,
            channels,
            placement,
            ..
        } = &self.source;
        let listens =
            channels.is_empty() || channels.iter().any(|name| query.channel == Some(name));
        (*enabled && listens).then(|| {
            self.still
                .unwrap_or_else(|| placement.at_time(query.time).pose)
        })
    }

    /// None where the source takes no part.
    #[inline]
    pub(super) fn pull(&self, query: &Query<'_>) -> Option<Pull> {
        let (source, pose) = (&self.source, self.pose(query)?);
        let local = pose.to_local(query.point);
        let fade = match &source.bounds {
            Some(bounds) => area::hold(&bounds.shape, bounds.pose.to_local(local), bounds.fade)?,
            None => 1.0,
        };
        let mut pull = Pull {
            merge: source.merge,
            grip: self.grip,
            ..Pull::default()
        };
        let (magnitude, toward) = if let Shape::Grid(grid) = &source.shape {
            (grid.bounds().distance_squared(local) == 0.0).then_some(())?;
            let stored = grid.vector(local);
            (
                stored.length().min(STRONGEST) * fade,
                stored.normalize_or_zero(),
            )
        } else {
            let ground = self.ground(local)?;
            let profile = if ground.distance >= 0.0 {
                &self.above
            } else {
                &self.below
            };
            let strength = profile.at(ground.distance.abs());
            pull.height = ground.distance;
            pull.layer = strength.layer;
            pull.drag = strength.drag * self.grip;
            let down = match source.direction {
                Some(direction) => direction.normalize(),
                None if source.smoothing > 0.0 && strength.magnitude > 0.0 => {
                    -self.smoothed_up(local).unwrap_or(ground.normal)
                }
                None => -ground.normal,
            };
            (strength.magnitude * fade, down * source.strength.signum())
        };
        pull.presence = match source.always_present {
            true => 1.0,
            false if magnitude > 0.0 => (magnitude / source.strength.abs()).min(1.0),
            false => return None,
        };
        pull.claim = source.mass * pull.presence;
        pull.gravity = pose.rotation * toward * magnitude;
        (pull.gravity.is_finite() && pull.height.is_finite() && pull.claim > 0.0).then_some(pull)
    }

    /// The height and the way up; none past the open end of a path.
    #[inline]
    fn ground(&self, local: Vec3) -> Option<Distance> {
        let surface = match &self.source.shape {
            Shape::Path(path) => {
                Some(path.nearest(local))
                    .filter(|near| near.past_end.is_none())?
                    .surface
            }
            shape => shape.measure(local),
        };
        Some(
            if self.source.inside {
                surface.inverted()
            } else {
                surface
            }
            .less(self.source.offset),
        )
    }

    /// The slope of the height across an icosahedron as wide as the smoothing. Its twelve corners
    /// are spread evenly enough that planes and spheres keep their directions.
    fn smoothed_up(&self, local: Vec3) -> Option<Vec3> {
        const SHORT: f32 = 0.525_731_1;
        const LONG: f32 = 0.850_650_8;
        let Source {
            shape,
            smoothing,
            inside,
            ..
        } = &self.source;
        let mut slope = Vec3::ZERO;
        for short in [SHORT, -SHORT] {
            for corner in
                [[0.0, short, LONG], [short, LONG, 0.0], [LONG, 0.0, short]].map(Vec3::from)
            {
                let height = |side: f32| shape.measure(local + corner * side * *smoothing).distance;
                slope += corner * (height(1.0) - height(-1.0));
            }
        }
        let up = if *inside { -slope } else { slope };
        (up.length() > smoothing * 1e-3).then(|| up.normalize())
    }
}
