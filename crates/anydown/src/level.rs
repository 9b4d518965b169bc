//! A scene made ready to play.

use glam::Vec3;

use crate::collision::{Capsule, Collision, Hit, Ray, World};
use crate::field::Field;
use crate::invalid::Invalid;
use crate::motion::Surroundings;
use crate::scene::{Scene, Solid, Spawn};
use crate::space::turn::across;
use crate::space::{Aabb, Placement};

/// A spawn is sought for a capsule a little larger than the default character's.
const ROOM_RADIUS: f32 = 0.4;
const ROOM_HEIGHT: f32 = 2.0;
/// Rays tried on each solid.
const TRIES: u32 = 200;

/// A scene with its gravity and its collision.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// What it was made from.
    pub scene: Scene,
    /// Its gravity.
    pub field: Field,
    /// Its collision.
    pub world: World,
}

impl Level {
    /// Builds the field and the collision world.
    ///
    /// # Errors
    /// If anything in the scene has no meaning.
    pub fn new(scene: Scene) -> Result<Self, Invalid> {
        Ok(Self {
            field: scene.field()?,
            world: World::new(&scene.solids)?,
            scene,
        })
    }

    /// Gives the scene's solid with this index another placement, as when a gate is locked.
    ///
    /// # Errors
    /// If there is no such solid, or the placement has no meaning. The level is then unchanged.
    pub fn place_solid(
        &mut self,
        solid: usize,
        placement: impl Into<Placement>,
    ) -> Result<(), Invalid> {
        let placement = placement.into();
        self.world.place(solid, placement.clone())?;
        self.scene
            .solids
            .get_mut(solid)
            .into_iter()
            .for_each(|solid| solid.placement = placement.clone());
        Ok(())
    }

    /// What a controller needs for the tick that starts at `time` and lasts `dt` seconds.
    pub fn surroundings(&self, time: f64, dt: f64) -> Surroundings<'_> {
        Surroundings::new(&self.field, &self.world, time, dt)
    }

    /// The scene's first spawn. If it has none: a place to stand at `time`, on the first solid that
    /// has one, level ground before slopes. With nowhere to stand, a place clear of every solid.
    pub fn spawn(&self, time: f64) -> Spawn {
        let found = || {
            [0.97, 0.75].into_iter().find_map(|least_cosine| {
                let mut solids = self.scene.solids.iter().filter(|solid| solid.collides);
                solids.find_map(|solid| self.standing_room(solid, least_cosine, time))
            })
        };
        self.scene
            .spawns
            .first()
            .copied()
            .or_else(found)
            .unwrap_or_else(|| {
                let top = self
                    .world
                    .bounds()
                    .map_or(Vec3::ZERO, |all| all.center().with_y(all.max.y + 1.0));
                Spawn::new(top, Vec3::NEG_Z)
            })
    }

    /// Rays come in from all round the solid, its own top first; a shell's go out from within.
    fn standing_room(&self, solid: &Solid, least_cosine: f32, time: f64) -> Option<Spawn> {
        let pose = solid.placement.at_time(time).pose;
        let bounds = Some(solid.shape.bounds())
            .filter(Aabb::is_finite)
            .unwrap_or(Aabb::centered(Vec3::splat(10.0)));
        let span = bounds.size().length() + ROOM_HEIGHT;
        (0..TRIES * 2).find_map(|attempt| {
            let (i, from_within) = (attempt % TRIES, (attempt < TRIES) == solid.shell.is_some());
            // Multiples of irrational numbers spread evenly, and begin in the middle.
            let spread =
                (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * i as f32 + 0.5).fract();
            let within = bounds.min + bounds.size() * spread;
            let height = 1.0 - 2.0 * i as f32 / TRIES as f32;
            let (sin, cos) = libm::sincosf(i as f32 * 2.399_963);
            let out = (Vec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt()).with_y(height);
            let origin = if from_within {
                within
            } else {
                within + out * span
            };
            let ray = Ray::new(pose.to_world(origin), pose.rotation * -out, span * 2.0)
                .radius(ROOM_RADIUS);
            let hit = self
                .world
                .cast(&ray, time)
                .filter(|hit| hit.distance > 0.0)?;
            let up = self
                .up_with_room(&hit, time)
                .filter(|up| up.dot(hit.normal) > least_cosine)?;
            Some(Spawn::new(
                hit.point + up * 0.05,
                across(pose.rotation * Vec3::NEG_Z, up),
            ))
        })
    }

    fn up_with_room(&self, ground: &Hit, time: f64) -> Option<Vec3> {
        let a = ground.point + ground.normal * (ROOM_RADIUS + 0.05);
        let up = -self.field.gravity(a, time).try_normalize()?;
        let body = Capsule {
            a,
            b: a + up * (ROOM_HEIGHT - 2.0 * ROOM_RADIUS),
            radius: ROOM_RADIUS,
        };
        let mut clear = self.world.way_out(a, time).is_none();
        self.world
            .contacts(&body, 0.0, time, &mut |_| clear = false);
        clear.then_some(up)
    }
}
