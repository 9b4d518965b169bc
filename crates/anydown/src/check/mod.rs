//! Searches a level's gravity for likely faults, so that its CI can report them before a player does.
//!
//! 1. Spread sample points over all the ground that has room beside it, and through the air.
//! 2. Run the test for each kind of [`Fault`] at those points.
//! 3. Drop the failures that the scene allows, and cluster neighbouring ones into [`Finding`]s.
//!
//! A source's own ground always gets sample points. Any other fault that is smaller than their
//! spacing may be missed.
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
mod checker;
mod finding;
mod ground;
mod roles;
mod sampling;
mod steps;

use self::checker::Checker;
pub use self::finding::Finding;
use crate::Level;
use crate::invalid::{Checked, Invalid, finite, positive};
use crate::motion::Settings;
use crate::nav::Agent;

/// Gravity holds a character to the ground only if it is stronger than this, in m/s².
const MIN_GRAVITY: f32 = 0.1;
const DEFAULT_SOCKET_TAGS: [&str; 4] = ["socket", "loot", "enemy", "objective"];

/// The settings of a search for faults in a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The settings of the character that is to play the level. Its size, its jump and the steepest
    /// slope that it stands on are used.
    pub settings: Settings,
    /// The scene time at which moving objects are frozen, in seconds.
    pub time: f64,
    /// The channel on which the character queries gravity.
    pub channel: Option<String>,
    /// The distance between sample points on the ground, in metres. The default is 0.5, or whatever
    /// gives from 4,000 to 200,000 points.
    pub spacing: Option<f32>,
    /// An agent that must be able to travel from the first spawn to the others, and to each socket.
    pub agent: Option<Agent>,
    /// The tags of the markers that are sockets.
    pub sockets: Vec<String>,
}

impl Default for Check {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            time: 0.0,
            channel: None,
            spacing: None,
            agent: None,
            sockets: DEFAULT_SOCKET_TAGS.map(String::from).into(),
        }
    }
}

impl Check {
    /// Returns the faults that the scene does not allow, sorted by kind and then with the largest
    /// first. It uses rayon's threads.
    ///
    /// # Errors
    /// Fails if a setting is invalid, the spacing gives over five million points or none, or there is
    /// an agent and the level is too large to navigate.
    pub fn run(&self, level: &Level) -> Result<Vec<Finding>, Invalid> {
        self.check_settings()?;
        let checker = Checker { level, check: self };
        let ground = checker.sample_ground()?;
        let air = checker.sample_air();

        // These come first, so that a level too large to navigate is refused before the slow work.
        let role_failures = checker.role_failures(&air)?;
        let mut failures = checker.ground_failures(&ground);
        failures.extend(checker.air_failures(&ground, &air));
        failures.extend(role_failures);

        let allowed_faults = &level.scene.allowed_faults;
        failures.retain(|failure| {
            !allowed_faults
                .iter()
                .any(|allowed| allowed.covers(failure.kind, failure.position))
        });
        Ok(finding::cluster(failures))
    }

    fn check_settings(&self) -> Checked {
        self.settings.check()?;
        if let Some(spacing) = self.spacing {
            positive("spacing", spacing)?;
        }
        finite("time", self.time as f32)
    }
}
