//! Whether each source, spawn and socket can do what it is there for.

use glam::Vec3;
use rayon::prelude::*;

use super::spots::Spread;
use super::{Note, Site};
use crate::collision::Capsule;
use crate::field::{Query, Source, SourceId};
use crate::invalid::Invalid;
use crate::nav::{Agent, Navigation, Request};
use crate::scene::Fault;
use crate::space::Aabb;

/// Points that are tried in each region where a source might win.
const TRIES: u32 = 1000;
/// Seconds between the times at which they are, since sources may move, and how many times there are.
const TIMES: (f64, u32) = (7.3, 8);
/// Metres from a goal within which a route has reached it.
const ARRIVED: f32 = 2.5;

fn alone(kind: Fault, position: Vec3, message: String) -> Note {
    Note {
        kind,
        position,
        severity: 0.0,
        reach: 0.0,
        message,
    }
}

impl Site<'_> {
    pub(super) fn role_notes(&self, air: &Spread<Vec3>) -> Result<Vec<Note>, Invalid> {
        let sources = Vec::from_iter(
            self.level
                .field
                .sources()
                .filter(|(_, source)| source.enabled),
        );
        let loser = |&(_, source): &(SourceId, &Source)| {
            alone(
                Fault::NeverWins,
                source.placement.at_time(self.check.time).pose.position,
                format!(
                    "`{}` is nowhere the source that contributes most",
                    source.name
                ),
            )
        };
        let mut notes: Vec<Note> = sources
            .par_iter()
            .filter(|(id, source)| !self.ever_wins(*id, source, air))
            .map(loser)
            .collect();
        let buried = self
            .level
            .scene
            .spawns
            .iter()
            .enumerate()
            .filter(|(_, spawn)| self.is_buried(spawn.position));
        notes.extend(buried.map(|(index, spawn)| {
            alone(
                Fault::BuriedSpawn,
                spawn.position,
                format!("spawn {index} is inside a solid"),
            )
        }));
        notes.extend(
            self.check
                .agent
                .as_ref()
                .map(|agent| self.unreachable(agent))
                .transpose()?
                .into_iter()
                .flatten(),
        );
        Ok(notes)
    }

    fn ever_wins(&self, id: SourceId, source: &Source, air: &Spread<Vec3>) -> bool {
        let (field, extent) = (
            &self.level.field,
            self.level.scene.shape_extent(self.check.time),
        );
        (0..TIMES.1)
            .map(|index| self.check.time + TIMES.0 * f64::from(index))
            .any(|time| {
                let pose = source.placement.at_time(time).pose;
                let own = Some(source.shape.bounds().placed(&pose).grown(1.0))
                    .filter(Aabb::is_finite)
                    .unwrap_or(extent);
                let bounds = source
                    .bounds
                    .iter()
                    .map(|bounds| bounds.shape.bounds().placed(&pose.then(&bounds.pose)));
                let areas = field
                    .areas()
                    .filter(|area| area.sources.contains(&source.name));
                let regions = [own].into_iter().chain(bounds).chain(areas.map(|area| {
                    area.shape
                        .bounds()
                        .placed(&area.placement.at_time(time).pose)
                }));
                let over_ground = |point: Vec3| {
                    let found = source.shape.measure(pose.to_local(point));
                    point
                        + pose.rotation
                            * found.normal
                            * (if source.inside { -0.2 } else { 0.2 } - found.distance)
                };
                let near = regions
                    .filter(Aabb::is_finite)
                    .flat_map(|region| (0..TRIES).map(move |index| region.spread(index)));
                near.flat_map(|point| [over_ground(point), point])
                    .chain(air.all.iter().copied())
                    .any(|point| {
                        let query = Query::new(point, time).channel(
                            source
                                .channels
                                .first()
                                .or(self.check.channel.as_ref())
                                .map(String::as_str),
                        );
                        field.sample(query).source == Some(id)
                            && self.is_clear(
                                &Capsule {
                                    a: point,
                                    b: point,
                                    radius: 0.05,
                                },
                                time,
                            )
                    })
            })
    }

    /// A character is pushed out of anything that overlaps it by less than half its radius.
    fn is_buried(&self, feet: Vec3) -> bool {
        let (settings, up) = (
            &self.check.settings,
            -self
                .level
                .field
                .sample(self.query(feet))
                .gravity
                .normalize_or_zero(),
        );
        let (a, b) = (
            feet + up * settings.radius,
            feet + up * (settings.height - settings.radius),
        );
        !self.is_clear(
            &Capsule {
                a,
                b,
                radius: if up == Vec3::ZERO {
                    0.0
                } else {
                    settings.radius * 0.5
                },
            },
            self.check.time,
        )
    }

    fn unreachable(&self, agent: &Agent) -> Result<Vec<Note>, Invalid> {
        let (level, time) = (self.level, self.check.time);
        let mut navigation = Navigation::new(level, time)?;
        let (id, from) = (
            navigation.add_agent(level, *agent, time)?,
            level.spawn(time).position,
        );
        let spawns = level
            .scene
            .spawns
            .iter()
            .enumerate()
            .skip(1)
            .map(|(index, spawn)| (format!("spawn {index}"), spawn.position));
        let sockets = level
            .scene
            .markers
            .iter()
            .filter(|marker| self.check.sockets.contains(&marker.tag));
        let goals = Vec::from_iter(spawns.chain(sockets.map(|marker| {
            (
                format!("this `{}` marker", marker.tag),
                marker.position(time),
            )
        })));
        let is_missed = |(_, goal): &(String, Vec3)| {
            navigation
                .route(
                    level,
                    &Request {
                        time,
                        ..Request::new(id, from, *goal)
                    },
                )
                .is_none_or(|route| route.end().distance(*goal) > ARRIVED)
        };
        let note = |(name, goal): (String, Vec3)| {
            alone(
                Fault::Unreachable,
                goal,
                format!("there is no route from the first spawn to {name}"),
            )
        };
        Ok(goals.into_par_iter().filter(is_missed).map(note).collect())
    }
}
