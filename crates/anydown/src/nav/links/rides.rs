//! Links onto and off lifts, ferries and other movers.
//!
//! A mover's motion is sampled over one cycle. Wherever an edge of its floor then comes level with
//! other ground, slowly enough to step across, there is a link each way. The agent waits at its start.

use glam::Vec3;

use super::sites::{SPACING_RADII, Site, edge_sites};
use super::{Link, Origin};
use crate::nav::mesh::{Dimensions, Location, NavMesh, Polygon, PolygonId};
use crate::nav::probe::Probe;
use crate::nav::route::Manner;
use crate::nav::{Agent, Move};
use crate::space::Placement;

/// The number of times in a cycle at which a mover's pose is tried.
const SAMPLES: u32 = 96;
/// A mover with more sites than this is a planet or a station, and has only this many tried.
const MAX_SITES: usize = 64;
/// Ground can be stepped onto if it moves at less than this fraction of the agent's speed.
const MAX_SPEED_FRACTION: f32 = 0.6;
/// The seconds that stepping across takes.
const STEP_SECONDS: f32 = 0.5;

/// Returns the farthest that the two ends of a ride's link may be apart when the agent steps across.
pub(in crate::nav) fn max_ride_gap(dimensions: &Dimensions) -> f32 {
    dimensions.radius * 2.0 + dimensions.ledge_margin() + dimensions.max_crack()
}

/// Returns the longest period of a placement's motion, in seconds, if that repeats.
fn cycle(placement: &Placement) -> Option<f32> {
    let motion = &placement.motion;
    let turn = (motion.spin != Vec3::ZERO).then(|| 360.0 / motion.spin.length());
    // A lift's own period matters to those who board it, and its planet's does not.
    let own = [
        motion.shuttle.map(|shuttle| shuttle.period),
        motion.orbit.map(|orbit| orbit.period),
        turn,
    ];
    own.into_iter()
        .flatten()
        .reduce(f32::max)
        .or_else(|| cycle(placement.parent.as_deref()?))
}

/// The best time that has been found for stepping from one site to one polygon.
struct Meeting {
    site: usize,
    other: Location,
    /// The sum of the relative speed and of the difference in height, each as a fraction of its limit.
    badness: f32,
}

/// Returns the links between each moving frame and the rest.
pub(in crate::nav) fn ride_links(probe: &Probe<'_>, mesh: &NavMesh, agent: &Agent) -> Vec<Link> {
    let mut links = Vec::new();
    if agent.steers() {
        return links;
    }
    for (index, frame) in (0..).zip(&probe.survey.frames) {
        let (Some(placement), Some(bounds)) = (frame.placement(probe.level), frame.bounds) else {
            continue;
        };
        let tiles = frame.first_tile..frame.first_tile + frame.tile_count;
        let all = Vec::from_iter(
            tiles.flat_map(|tile| edge_sites(mesh, tile, SPACING_RADII, Polygon::is_floor)),
        );
        let sites = Vec::from_iter(
            all.iter()
                .copied()
                .step_by(all.len().div_ceil(MAX_SITES).max(1)),
        );
        let period = cycle(placement);
        let mut meetings: Vec<Meeting> = Vec::new();
        for sample in 0..if period.is_some() && !sites.is_empty() {
            SAMPLES
        } else {
            1
        } {
            let delay = period.unwrap_or(0.0) * sample as f32 / SAMPLES as f32;
            let mut later = *probe;
            later.time += f64::from(delay);
            let middle = later.frame_pose(index).to_world(bounds.center());
            if later
                .without(index)
                .nearest(
                    middle,
                    bounds.size().length() * 0.5 + max_ride_gap(&mesh.dimensions),
                )
                .is_none()
            {
                continue;
            }
            for (site_index, site) in sites.iter().enumerate() {
                let Some((other, badness)) = meet(&later, mesh, agent, index, site) else {
                    continue;
                };
                let region = |id: PolygonId| (id.tile, mesh.polygon(id).region);
                let is_same_stop = |meeting: &&mut Meeting| {
                    meeting.site == site_index
                        && (region(meeting.other.polygon) == region(other.polygon)
                            && meeting.other.point.distance(other.point)
                                < mesh.dimensions.radius * SPACING_RADII)
                };
                let meeting = Meeting {
                    site: site_index,
                    other,
                    badness,
                };
                match meetings.iter_mut().find(is_same_stop) {
                    Some(old) if badness < old.badness => *old = meeting,
                    Some(_) => {}
                    None => meetings.push(meeting),
                }
            }
        }
        // The wait for a lift is half a cycle on average, and so is the ride.
        let period = period.unwrap_or(0.0);
        for Meeting { site, other, .. } in meetings {
            for (from, to) in [(sites[site].location, other), (other, sites[site].location)] {
                let link = Link::new(
                    from,
                    to,
                    Move::Ride,
                    Manner::Ride { period },
                    period * 0.5 + STEP_SECONDS,
                );
                links.push(Link {
                    origin: Origin::Ride,
                    ..link
                });
            }
        }
    }
    links
}

/// Returns the ground of another frame that can be stepped onto from `site` at the probe's time.
fn meet(
    probe: &Probe<'_>,
    mesh: &NavMesh,
    agent: &Agent,
    frame: u16,
    site: &Site,
) -> Option<(Location, f32)> {
    let dimensions = &mesh.dimensions;
    let own = probe
        .survey
        .frame(frame)
        .placement(probe.level)?
        .at_time(probe.time);
    let here = own.pose.to_world(site.location.point);
    let axis = own.pose.rotation * site.axis;
    let outward = own.pose.rotation * site.outward;
    // Whoever waits there must be clear of the mover as it arrives.
    let clear = here + outward * (dimensions.ledge_margin() + dimensions.radius * 1.5);
    let is_other_floor = |id: PolygonId, polygon: &crate::nav::mesh::PolygonRef<'_>| {
        mesh.tile(id).frame != frame && polygon.is_floor()
    };
    let (other, _) = mesh.nearest_anywhere(
        probe,
        clear,
        dimensions.radius + dimensions.step_height * 2.0,
        is_other_floor,
    )?;
    let other = mesh.grounded(probe, other);
    let there = mesh.to_world(probe, &other);
    let other_frame = probe
        .survey
        .frame(mesh.frame_of(&other))
        .placement(probe.level);
    let other_velocity = other_frame.map_or(Vec3::ZERO, |placement| {
        placement.at_time(probe.time).velocity_at(there)
    });
    let speed = own.velocity_at(here).distance(other_velocity)
        / (agent.settings.walk_speed * MAX_SPEED_FRACTION);
    let rise = (there - here).dot(axis).abs() / dimensions.step_height;
    let lift = axis * (dimensions.step_height + dimensions.radius);
    let is_passable = speed < 1.0
        && rise < 1.0
        && (there - here).dot(outward) > dimensions.radius
        && (there - here).reject_from_normalized(axis).length()
            < max_ride_gap(dimensions) - dimensions.epsilon()
        && probe
            .cast(here + lift, there - here, dimensions.radius * 0.9)
            .is_none();
    is_passable.then_some((other, speed + rise))
}
