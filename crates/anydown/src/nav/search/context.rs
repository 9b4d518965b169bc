//! What every stage of one search reads: the mesh, the level at the request's time, and the costs.

use std::borrow::Cow;

use glam::Vec3;
use smallvec::SmallVec;

use super::End;
use crate::Level;
use crate::nav::air::Air;
use crate::nav::links::{Link, Origin};
use crate::nav::mesh::{Gait, Islands, Location, NavMesh, Polygon, PolygonId};
use crate::nav::probe::Probe;
use crate::nav::survey::WORLD;
use crate::nav::zones::{Zones, area_types};
use crate::nav::{Agent, Move, Navigation, Request, Toll};

/// Flight through a navigation area is priced as if it had this many metres of room.
const AREA_FLIGHT_ROOM: f32 = 4.0;

pub(in crate::nav) struct Context<'a> {
    pub(in crate::nav) navigation: &'a Navigation,
    pub(in crate::nav) request: &'a Request,
    pub(in crate::nav) agent: &'a Agent,
    pub(in crate::nav) mesh: &'a NavMesh,
    /// The air, if the agent steers through it.
    pub(in crate::nav) air: Option<&'a Air>,
    pub(in crate::nav) probe: Probe<'a>,
    /// The wards that the agent cannot fly through.
    wards: Zones<'a>,
    /// The seconds that a metre costs in each gait.
    paces: [f32; 5],
    /// The factor for each type of area.
    area_factors: SmallVec<[f32; 8]>,
    /// The request's tolls, and for an agent that flies, the navigation areas as more of them.
    flight_tolls: Cow<'a, [Toll]>,
}

impl<'a> Context<'a> {
    /// Returns `None` if the request's agent is not one of this navigation's.
    pub(in crate::nav) fn new(
        navigation: &'a Navigation,
        level: &'a Level,
        request: &'a Request,
    ) -> Option<Self> {
        let (agent, mesh) = navigation.agent_and_mesh(request.agent)?;
        let air = navigation.air.as_ref().filter(|_| agent.steers());
        let areas = &level.scene.nav_areas;
        let area_factor = |name: &str| {
            let own = areas
                .iter()
                .filter(|area| area.name == name)
                .map(|area| area.cost);
            request
                .factor(name)
                .unwrap_or_else(|| own.fold(1.0, f32::max))
        };
        let mut flight_tolls = Cow::Borrowed(&request.tolls[..]);
        for area in areas
            .iter()
            .filter(|area| air.is_some() && area_factor(&area.name) > 1.0)
        {
            let price = (area_factor(&area.name) - 1.0) / agent.air_speed(AREA_FLIGHT_ROOM);
            flight_tolls.to_mut().push(Toll::new(
                area.shape.clone(),
                area.placement.at_time(request.time).pose,
                price,
            ));
        }
        Some(Self {
            navigation,
            request,
            agent,
            mesh,
            air,
            probe: Probe::new(
                level,
                &navigation.survey,
                request.time,
                mesh.dimensions.blockers,
            ),
            wards: if air.is_some() && !agent.has(Move::Fly) {
                Zones::wards(level, request.time)
            } else {
                Zones::default()
            },
            paces: [
                Gait::Walk,
                Gait::Crouch,
                Gait::Swim,
                Gait::Cling,
                Gait::Closed,
            ]
            .map(|gait| agent.pace(gait)),
            area_factors: area_types(level).into_iter().map(area_factor).collect(),
            flight_tolls,
        })
    }

    pub(in crate::nav) fn islands(&self) -> &'a Islands {
        self.mesh.islands(self.air)
    }

    /// Returns the seconds that a metre of open floor costs, which no polygon undercuts.
    pub(in crate::nav) fn best_pace(&self) -> f32 {
        self.paces[Gait::Walk as usize]
    }

    /// Returns the seconds that a metre of a polygon costs. They are infinite if it is forbidden.
    #[inline]
    pub(in crate::nav) fn pace(&self, polygon: &Polygon) -> f32 {
        let pace = self.paces[polygon.terrain.gait as usize];
        if polygon.terrain.areas == 0 {
            return pace;
        }
        let factors = self
            .area_factors
            .iter()
            .enumerate()
            .filter(|(bit, _)| polygon.terrain.areas >> bit & 1 == 1);
        pace * factors.fold(1.0, |most, (_, &factor)| factor.max(most))
    }

    /// Returns whether an end is on ground that the agent may not cross.
    pub(in crate::nav) fn is_forbidden(&self, end: &End) -> bool {
        matches!(end, End::Surface(location) if self.pace(&self.mesh.polygon(location.polygon)).is_infinite())
    }

    /// Returns a bit for each type of area that is forbidden.
    pub(in crate::nav) fn forbidden_areas(&self) -> u32 {
        let factors = self.area_factors.iter().enumerate();
        factors
            .map(|(bit, factor)| u32::from(factor.is_infinite()) << bit)
            .sum()
    }

    /// Returns the cost of a link in seconds, with the tolls on it.
    pub(in crate::nav) fn link_cost(&self, link: &Link) -> f32 {
        let placed = match link.origin {
            Origin::Placed(index) => self.probe.level.scene.nav_links.get(index as usize),
            Origin::Found | Origin::Ride => None,
        };
        let factor = placed
            .and_then(|placed| self.request.factor(&placed.name))
            .unwrap_or(1.0);
        let cost = if factor.is_finite() {
            link.cost * factor
        } else {
            factor
        };
        if self.request.tolls.is_empty() || link.kind == Move::Custom {
            return cost;
        }
        cost + Toll::along(
            &self.request.tolls,
            self.body_at(link.from),
            self.body_at(link.to),
        )
    }

    /// Returns the point in the world at which tolls are charged to an agent at `location`.
    pub(in crate::nav) fn body_at(&self, location: Location) -> Vec3 {
        let lift = self.mesh.polygon(location.polygon).axis * self.mesh.dimensions.radius;
        self.probe
            .convert(location.point + lift, self.mesh.frame_of(&location), WORLD)
    }

    /// Returns the tolls that may reach a polygon.
    #[inline]
    pub(in crate::nav) fn tolls_near(&self, id: PolygonId) -> impl Iterator<Item = &'a Toll> {
        let bounds = (!self.request.tolls.is_empty()).then(|| {
            let own = self
                .mesh
                .polygon(id)
                .bounds()
                .grown(self.mesh.dimensions.radius * 2.0);
            own.placed(&self.probe.frame_pose(self.mesh.tile(id).frame))
        });
        self.request
            .tolls
            .iter()
            .filter(move |toll| bounds.is_some_and(|bounds| bounds.overlaps(&toll.bounds)))
    }

    #[inline]
    pub(in crate::nav) fn is_tolled(&self, id: PolygonId) -> bool {
        !self.request.tolls.is_empty() && self.tolls_near(id).next().is_some()
    }

    /// Returns whether a polygon may have a way out that is not a portal.
    #[inline]
    pub(in crate::nav) fn has_other_exits(&self, id: PolygonId) -> bool {
        let tile = self.mesh.tile(id);
        (self.air.is_some() && tile.frame != WORLD)
            || tile.links_from(id.index).next().is_some()
            || tile.takeoffs_from(id.index).next().is_some()
    }

    /// Returns the tolls on a flight between two points of the world. They are infinite through a ward.
    #[inline]
    pub(in crate::nav) fn flight_toll(&self, from: Vec3, to: Vec3) -> f32 {
        if self.wards.is_warded(from, to) {
            f32::INFINITY
        } else {
            Toll::along(&self.flight_tolls, from, to)
        }
    }

    /// Returns whether the agent can stay on a wall for ever.
    pub(in crate::nav) fn is_tireless(&self) -> bool {
        self.agent
            .clinging_power()
            .is_none_or(|power| self.agent.strain_rate(power) == 0.0)
    }

    /// Returns the seconds that it costs to leave a surface for the air.
    pub(in crate::nav) fn takeoff_cost(&self) -> f32 {
        if self.agent.has(Move::Fly) {
            0.0
        } else {
            self.agent.shift_cost
        }
    }
}
