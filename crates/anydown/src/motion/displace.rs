//! Moves a character that another one pushes, between the ticks of its controller.

use glam::Vec3;

use super::body::Body;
use super::ground_probe::GroundProbe;
use super::{Character, Hover, Settings, Stance, Surroundings};
use crate::collision::{Hit, SurfaceId};

impl Character {
    /// Returns false from a spawn or a teleport until the next tick.
    pub(crate) fn has_been_placed(&self) -> bool {
        self.is_placed
    }

    /// Lets `crusher` overlap the character, which then stays with an obstacle that moves at
    /// `velocity`. Returns false if it has too many crushers already.
    pub(crate) fn admit_crusher(&mut self, crusher: SurfaceId, velocity: Vec3) -> bool {
        if !self.contact_memory.crushers.insert(crusher) {
            return false;
        }
        self.ground_velocity = velocity;
        if self
            .ground
            .take_if(|ground| ground.surface == crusher)
            .is_some()
        {
            self.contact_memory.is_held_up = true;
            self.stance = Stance::Airborne;
        }
        true
    }

    /// Moves and slides the character by `offset`, at the start time of `surroundings`, and reports
    /// each surface that it then touches. Given a `floor_normal`, it follows the ground. It stays
    /// in any plane that holds it.
    pub(crate) fn displace(
        &mut self,
        offset: Vec3,
        floor_normal: Option<Vec3>,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
        report: impl FnMut(&Hit),
    ) {
        match self.plane_lock() {
            Some(lock) => lock.with_view(surroundings, |in_plane| {
                self.slide_by(
                    lock.project(offset),
                    floor_normal,
                    settings,
                    in_plane,
                    report,
                );
            }),
            None => self.slide_by(offset, floor_normal, settings, surroundings, report),
        }
    }

    fn slide_by(
        &mut self,
        offset: Vec3,
        floor_normal: Option<Vec3>,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
        report: impl FnMut(&Hit),
    ) {
        let probe = GroundProbe::new(self, settings);
        let mut body = Body::new(surroundings, self, settings);
        // A hover character's spring finds the ground, so only its hull collides.
        if self.hull.is_some()
            && let Ok(hover) = Hover::new(*settings)
        {
            let lift = hover.hull().a.y.min(body.segment_length);
            body.center += body.up * lift;
            body.segment_length -= lift;
        }
        let start = body.center;
        let mut floor_normal = floor_normal.filter(|_| self.hull.is_none());
        if let Some(ground) = &mut self.ground {
            ground.point += offset;
        }

        body.update_contacts();
        let substep_count = body.substep_count(offset.length());
        let substep = offset / substep_count as f32;
        for _ in 0..substep_count {
            let last_center = body.center;
            body.translate(substep);
            if !probe.depenetrate(&mut body, floor_normal) {
                body.center = last_center;
                body.update_contacts();
                break;
            }
            if floor_normal.is_some() {
                let max_drop = settings.step_height.max(body.radius);
                let contact = probe.snap_to_ground(&mut body, max_drop);
                self.ground = contact.map(|contact| contact.ground);
                floor_normal = self.ground.map(|ground| ground.normal);
            }
        }
        if self.stance == Stance::Grounded && self.ground.is_none() {
            self.stance = Stance::Airborne;
        }

        let moved = body.center - start;
        self.position += moved;
        if let Some(hull) = &mut self.hull {
            hull.translate(moved);
        }
        body.touching().for_each(report);
    }
}
