//! The proxy that represents an actor in rapier, and the rules for changing it.
//!
//! | actor | proxy |
//! | --- | --- |
//! | seated in a vehicle | none |
//! | knocked down, unless it is predicted | a ragdoll |
//! | standing, with the hover controller, unless it is only shown | a dynamic body |
//! | any other | a kinematic capsule |

use anydown::actor::Authority;
use anydown::motion::{Hover, PlaneLock};
use anydown::{Level, Warp};
use anydown_bodies::RAGDOLL_DENSITY;
use rapier3d::prelude::RigidBodyHandle;

use super::Actor;
use super::hover_body::HoverBody;
use super::kinematic_capsule::KinematicCapsule;
use crate::convert::character_pose;
use crate::engine::Engine;
use crate::gravity::Role;
use crate::ragdoll::Ragdoll;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Proxy {
    Kinematic(KinematicCapsule),
    Hover(HoverBody),
    Ragdoll(Box<Ragdoll>),
}

enum ProxyKind<'a> {
    Kinematic,
    Hover(&'a Hover),
    Ragdoll,
}

impl Proxy {
    fn is_kind(&self, kind: &ProxyKind<'_>) -> bool {
        match self {
            Self::Kinematic(_) => matches!(kind, ProxyKind::Kinematic),
            Self::Hover(_) => matches!(kind, ProxyKind::Hover(_)),
            Self::Ragdoll(_) => matches!(kind, ProxyKind::Ragdoll),
        }
    }

    fn bodies(&self) -> &[RigidBodyHandle] {
        match self {
            Self::Kinematic(capsule) => std::slice::from_ref(&capsule.body),
            Self::Hover(hover) => std::slice::from_ref(&hover.body),
            Self::Ragdoll(ragdoll) => &ragdoll.bodies,
        }
    }
}

impl Actor {
    /// Replaces the proxy if it no longer suits the actor's stance, controller and authority.
    pub(crate) fn update_proxy(&mut self, engine: &mut Engine, level: &Level) {
        if let Some(proxy) = &self.proxy
            && proxy.is_kind(&self.required_proxy())
            && !self.is_proxy_stale
            && self.character.vehicle().is_none()
            && matches!(proxy, Proxy::Ragdoll(_)) == self.rig.is_fallen()
        {
            return;
        }
        self.rig.get_up(&self.character);
        self.remove_proxy(engine);
        if self.character.vehicle().is_none() {
            self.proxy = Some(self.create_proxy(engine, level));
        }
        self.is_proxy_stale = false;
    }

    /// Tells rapier whose the proxy is, what it passes through, and which field and plane it is in.
    pub(super) fn describe_proxy(&self, engine: &mut Engine, id: u64) {
        let Some(proxy) = &self.proxy else {
            return;
        };
        let character = &self.character;
        let has_own_gravity =
            character.powers.active().is_some() || character.moves.power().is_some();
        for &body in proxy.bodies() {
            engine.set_actor(body, id, character.ignores);
            let channel = self.channel.as_deref();
            match proxy {
                Proxy::Kinematic(_) => {}
                Proxy::Hover(_) => engine.gravity.set_role(body, Role::Hull, channel),
                Proxy::Ragdoll(_) => {
                    let feels_spin = !has_own_gravity;
                    engine
                        .gravity
                        .set_role(body, Role::Limb { feels_spin }, channel);
                    let normal = self.settings().plane_lock.or(engine.plane_normal);
                    engine
                        .gravity
                        .set_plane_lock(body, normal.and_then(PlaneLock::new));
                }
            }
        }
    }

    /// Takes the actor and its bodies along if it is aboard, and returns whether it is.
    pub(crate) fn warp(&mut self, engine: &mut Engine, warp: &Warp<'_>) -> bool {
        let warp = warp.channel(self.channel.as_deref()).moves(&self.moves);
        if !warp.carry_character(&mut self.character, self.controller.settings()) {
            return false;
        }
        let transfer = warp.transfer();
        self.input.transfer(transfer);
        if let Authority::Shown(Some(pelvis)) = &mut self.authority {
            *pelvis = transfer.pose(pelvis);
        }
        if let Some(figure) = self.rig.figure_mut() {
            figure.transfer(transfer);
        }
        if let Some(Proxy::Ragdoll(ragdoll)) = &mut self.proxy {
            ragdoll.transfer(transfer);
        }
        for &body in self.proxy.iter().flat_map(Proxy::bodies) {
            (engine.gravity).transfer(transfer, &mut engine.world.bodies, body);
        }
        true
    }

    /// Removes the actor's bodies from rapier.
    pub(crate) fn remove_proxy(&mut self, engine: &mut Engine) {
        let Some(proxy) = self.proxy.take() else {
            return;
        };
        for &body in proxy.bodies() {
            engine.remove_body(body);
        }
    }

    fn required_proxy(&self) -> ProxyKind<'_> {
        if self.is_knocked_down() {
            return match self.authority {
                Authority::Predicted => ProxyKind::Kinematic,
                _ => ProxyKind::Ragdoll,
            };
        }
        match self.controller.hover() {
            Some(hover) if !self.authority.is_shown() => ProxyKind::Hover(hover),
            _ => ProxyKind::Kinematic,
        }
    }

    /// Creates the required proxy.
    fn create_proxy(&mut self, engine: &mut Engine, level: &Level) -> Proxy {
        let pose = character_pose(&self.character);
        match self.required_proxy() {
            ProxyKind::Kinematic => Proxy::Kinematic(KinematicCapsule::new(
                engine,
                &self.character,
                self.settings(),
            )),
            ProxyKind::Hover(hover) => {
                engine.ensure_ground(level);
                Proxy::Hover(HoverBody::new(engine, hover, &pose))
            }
            ProxyKind::Ragdoll => {
                engine.ensure_ground(level);
                let ragdoll = Ragdoll::new(
                    engine,
                    level,
                    &mut self.rig,
                    &self.character,
                    self.controller.settings(),
                );
                for &part in &ragdoll.bodies {
                    let volume = engine.world.bodies[part].mass() / RAGDOLL_DENSITY;
                    engine.gravity.set_volume(part, volume);
                }
                Proxy::Ragdoll(Box::new(ragdoll))
            }
        }
    }
}
