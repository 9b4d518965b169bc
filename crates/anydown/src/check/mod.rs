//! Looks for what is probably wrong with a level's gravity, so that its CI can say so before a player does.
//!
//! Points are spread over all ground that has room beside it, and through the air. Each kind of
//! [`Fault`] has a test at those points, and neighbours that fail are merged into one [`Finding`].
//! A source's own ground always gets points; any other fault smaller than their spacing may be missed.
//!
//! ```
//! use anydown::check::Check;
//! use anydown::scene::Fault;
//! use anydown::{Layer, Level, Scene, Shape, Source};
//!
//! let pebble = Source::new("pebble", Shape::sphere(3.0)).above([Layer::constant().until(1.5)]).strength(4.0);
//! let findings = Check::default().run(&Level::new(Scene::default().planet(pebble))?)?;
//! assert_eq!(findings[0].kind, Fault::LostJump);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod air;
mod ground;
mod merge;
mod roles;
mod spots;

use glam::Vec3;
use serde::Serialize;

use crate::Level;
use crate::collision::{Capsule, Collision, Ray};
use crate::field::{Batch, Query};
use crate::invalid::{Invalid, finite, positive};
use crate::motion::Settings;
use crate::nav::Agent;
use crate::scene::Fault;

/// Weaker gravity than this, in metres a second squared, holds nobody down.
const WEIGHTLESS: f32 = 0.1;

/// What to check a level for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// Of the character who is to play it: its size, its jump and the steepest slope that it stands on.
    pub settings: Settings,
    /// Seconds of scene time at which moving things are held still.
    pub time: f64,
    /// The channel on which the character asks for gravity.
    pub channel: Option<String>,
    /// Metres between points on the ground. By default it is 0.5, or whatever gives from 4,000 to 200,000 of them.
    pub spacing: Option<f32>,
    /// If given, this agent must be able to get from the first spawn to the others, and to each socket.
    pub agent: Option<Agent>,
    /// The tags of the markers that are sockets.
    pub sockets: Vec<String>,
}

impl Default for Check {
    fn default() -> Self {
        let sockets = ["socket", "loot", "enemy", "objective"]
            .map(String::from)
            .into();
        Self {
            settings: Settings::default(),
            time: 0.0,
            channel: None,
            spacing: None,
            agent: None,
            sockets,
        }
    }
}

/// A fault, wherever it was found near one place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Which kind.
    pub kind: Fault,
    /// What is wrong, at its worst.
    pub message: String,
    /// Where that is.
    pub position: Vec3,
    /// Metres from there to the farthest point that was merged into this.
    pub radius: f32,
    /// How many points were.
    pub points: u32,
    /// What would most likely mend it.
    pub fix: &'static str,
}

/// A fault at one point.
struct Note {
    kind: Fault,
    position: Vec3,
    /// Of merged notes, the one with most of this speaks for all.
    severity: f32,
    /// Metres within which it is merged with another of its kind; zero for never.
    reach: f32,
    message: String,
}

/// A level, as one check sees it.
struct Site<'a> {
    level: &'a Level,
    check: &'a Check,
}

impl Check {
    /// The faults that the scene does not allow, by kind and then with the largest first. It uses rayon's threads.
    ///
    /// # Errors
    /// If a setting has no meaning, the spacing gives over five million points or none, or there is an agent and the level is too large to navigate.
    pub fn run(&self, level: &Level) -> Result<Vec<Finding>, Invalid> {
        self.settings.check().and(
            self.spacing
                .map_or(Ok(()), |spacing| positive("spacing", spacing)),
        )?;
        finite("time", self.time as f32)?;
        let site = Site { level, check: self };
        let ground = site.ground()?;
        let air = site.air();
        // These come first, so that a level too large to navigate is refused before the slow work.
        let role_notes = site.role_notes(&air)?;
        let mut notes = site.ground_notes(&ground);
        notes.extend(site.air_notes(&ground, &air));
        notes.extend(role_notes);
        notes.retain(|note| {
            !level
                .scene
                .allowances
                .iter()
                .any(|allowed| allowed.covers(note.kind, note.position))
        });
        Ok(merge::findings(notes))
    }
}

impl Site<'_> {
    fn query(&self, point: Vec3) -> Query<'_> {
        Query::new(point, self.check.time).channel(self.check.channel.as_deref())
    }

    fn gravity(&self, points: &[Vec3]) -> Vec<Vec3> {
        Batch::at(self.check.time)
            .channel(self.check.channel.as_deref())
            .gravity(&self.level.field, points)
    }

    fn is_clear(&self, capsule: &Capsule, time: f64) -> bool {
        let mut is_clear = true;
        self.level
            .world
            .contacts(capsule, 0.0, time, &mut |_| is_clear = false);
        is_clear && self.level.world.way_out(capsule.a, time).is_none()
    }

    fn has_room(&self, center: Vec3, radius: f32) -> bool {
        self.is_clear(
            &Capsule {
                a: center,
                b: center,
                radius,
            },
            self.check.time,
        )
    }

    fn is_blocked(&self, from: Vec3, way: Vec3, radius: f32) -> bool {
        self.level
            .world
            .cast(
                &Ray::new(from, way, way.length()).radius(radius),
                self.check.time,
            )
            .is_some()
    }

    /// The source that contributes most at `point`, in words.
    fn leader(&self, point: Vec3) -> String {
        let (field, sample) = (
            &self.level.field,
            self.level.field.sample(self.query(point)),
        );
        match sample.source.and_then(|id| field.source(id)) {
            Some(source) => format!("`{}`", source.name),
            None if sample.gravity == Vec3::ZERO => "nothing".into(),
            None => "the ambient".into(),
        }
    }

    /// The solid with this index, in words.
    fn solid(&self, index: usize) -> String {
        let name = &self.level.scene.solids[index].name;
        if name.is_empty() {
            format!("solid {index}")
        } else {
            format!("`{name}`")
        }
    }
}

fn fix(kind: Fault) -> &'static str {
    match kind {
        Fault::NoGravity => {
            "lengthen a source's layers or its `bounds` to reach here, or give the scene an `ambient`"
        }
        Fault::LostJump => {
            "raise the last `until` of the source's `above`, end it with a layer that has none, or raise its `strength`"
        }
        Fault::Trap => {
            "put something solid there, or turn the pulls that meet there so that they lead somewhere"
        }
        Fault::DirectionStep => {
            "give the tier a `blend`, the source some `smoothing`, or the area or `bounds` a `fade`"
        }
        Fault::StrengthStep => {
            "end the source's layers with a `linear` one, give the tier a `blend`, or the area or `bounds` a `fade`"
        }
        Fault::Stacked => {
            "put the sources in one `nearest` tier, or give the upper one a `merge` of `override` or `defer`"
        }
        Fault::Slanted => {
            "weaken or shorten whatever pulls sideways, or give this ground's source more `mass` or a tier that overrides"
        }
        Fault::NeverWins => "raise its `mass` or `tier`, list it in an area, move it, or remove it",
        Fault::BuriedSpawn => "move the spawn, whose position is the feet, onto the surface",
        Fault::Unreachable => {
            "add a way there, move it, or check with an agent that has more moves"
        }
    }
}
