//! The line that `anydown sim` prints for one character after one tick.

use std::io::{self, Write};

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Event, Power, Stance};
use anydown::vehicle::Vehicle;
use anydown_rapier::{ActorId, Physics};
use serde::Serialize;
use serde_json::Value;

use super::body_report::BodyReport;
use super::camera::CameraReport;
use super::vehicle_report::VehicleReport;
use crate::output::{format_vector, variant_name};
use crate::terminal::escape;

/// The keys of an event whose values need no label, and are described first.
const LEADING_KEYS: [&str; 3] = ["power", "move", "speed"];

/// The character's state after one tick. This is the line that `--json` prints.
#[derive(Serialize)]
pub(super) struct Report<'a> {
    tick: u64,
    /// The character's name, if the script has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<&'a str>,
    position: Vec3,
    velocity: Vec3,
    up: Vec3,
    facing: Vec3,
    gravity: Vec3,
    state: Stance,
    health: f32,
    power: Option<Power>,
    /// The tag of the ground underfoot.
    surface: Option<&'a str>,
    /// The normal of the wall that the character touches.
    wall: Option<Vec3>,
    events: Vec<TaggedEvent<'a>>,
    /// The name of the vehicle that the character drives.
    #[serde(skip_serializing_if = "Option::is_none")]
    driving: Option<&'a str>,
    /// Each vehicle of the scene.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    vehicles: Vec<VehicleReport<'a>>,
    /// Each loose body of the scene that has a name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bodies: Vec<BodyReport<'a>>,
    /// The character's camera, if the script has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) camera: Option<CameraReport>,
}

/// An event, with the tag of the trigger or the pad that it is about.
#[derive(Serialize)]
struct TaggedEvent<'a> {
    #[serde(flatten)]
    event: Event,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<&'a str>,
}

impl<'a> Report<'a> {
    pub(super) fn new(
        tick: u64,
        name: Option<&'a str>,
        level: &'a Level,
        physics: &'a Physics,
        actor: ActorId,
    ) -> Self {
        let character = &physics[actor].character;
        let fleet = physics.fleet();
        let events = physics[actor].events().iter();
        let ground = character
            .ground
            .filter(|_| character.stance == Stance::Grounded);
        Self {
            tick,
            character: name,
            position: character.position,
            velocity: character.velocity,
            up: character.up,
            facing: character.facing,
            gravity: character.gravity,
            state: character.stance,
            health: character.health,
            power: character.powers.active(),
            surface: ground.and_then(|ground| physics.surface_tag(level, ground.surface)),
            wall: character.wall.map(|wall| wall.normal),
            events: events
                .map(|&event| TaggedEvent::new(event, level))
                .collect(),
            driving: (fleet.vehicles().iter())
                .find(|vehicle| character.vehicle() == Some(vehicle.frame()))
                .map(Vehicle::name),
            vehicles: VehicleReport::all(fleet, level),
            bodies: BodyReport::all(physics, level),
            camera: None,
        }
    }

    /// Returns whether the tick had an event, or left the `previous` stance.
    pub(super) fn is_eventful(&self, previous: Stance) -> bool {
        self.state != previous || !self.events.is_empty()
    }

    pub(super) fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "tick {:>5}  ", self.tick)?;
        if let Some(name) = self.character {
            write!(out, "`{}`  ", escape(name))?;
        }
        write!(
            out,
            "{:<8}  at {}  up {}  {:.2} m/s  health {:.0}",
            variant_name(self.state),
            format_vector(self.position),
            format_vector(self.up),
            self.velocity.length(),
            self.health
        )?;
        if let Some(name) = self.driving {
            write!(out, "  driving `{}`", escape(name))?;
        }
        if let Some(tag) = self.surface {
            write!(out, "  on `{}`", escape(tag))?;
        }
        if let Some(normal) = self.wall {
            write!(out, "  wall {}", format_vector(normal))?;
        }
        if let Some(camera) = &self.camera {
            camera.write_text(out)?;
        }
        for event in &self.events {
            write!(out, "  {}", event.describe())?;
        }
        writeln!(out)
    }
}

impl<'a> TaggedEvent<'a> {
    fn new(event: Event, level: &'a Level) -> Self {
        let tag = match event {
            Event::Entered { trigger, .. } | Event::Exited { trigger, .. } => {
                level.trigger(trigger).map(|trigger| &trigger.tag)
            }
            Event::Launched { pad, .. } | Event::LaunchFailed { pad, .. } => {
                let tag = level.volumes().find_pad(pad).map(|pad| &pad.tag);
                tag.filter(|tag| !tag.is_empty())
            }
            _ => None,
        };
        Self {
            event,
            tag: tag.map(String::as_str),
        }
    }

    /// Describes the event in words, as in `hard landing (28.3 m/s, damage 20.6)`.
    ///
    /// The words come from the event's JSON, so an event that is added later is described too.
    fn describe(&self) -> String {
        let json = serde_json::json!(self.event);
        let mut text = in_words(&json["kind"]);
        if let Some(tag) = self.tag {
            text += &format!(" `{}`", escape(tag));
        }
        match self.event {
            Event::Entered { .. } | Event::Exited { .. } if self.tag.is_some() => return text,
            Event::LaunchFailed { pad, obstacle, .. } => {
                let cause = obstacle.map_or("no arc reaches its target".to_owned(), |point| {
                    format!("its arc is blocked at {}", format_vector(point))
                });
                return format!("{text} (pad {}: {cause})", pad.0);
            }
            _ => {}
        }
        let mut details = Vec::new();
        for key in LEADING_KEYS {
            if let Some(value) = json.get(key) {
                let unit = if key == "speed" { " m/s" } else { "" };
                details.push(in_words(value) + unit);
            }
        }
        for (key, value) in json.as_object().into_iter().flatten() {
            if key != "kind" && !LEADING_KEYS.contains(&key.as_str()) {
                details.push(format!("{key} {}", in_words(value)));
            }
        }
        if !details.is_empty() {
            text += &format!(" ({})", details.join(", "));
        }
        text
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::String(name) => name.replace('_', " "),
        Value::Number(number) if number.is_f64() => {
            format!("{:.1}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}
