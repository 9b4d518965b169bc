//! Who is in the crew: joining, leaving and rejoining.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use anydown::glam::Vec3;
use serde::Serialize;

use super::Member;
use crate::PlayerId;
use crate::heist::{Heist, Loadout, Phase, PlayerStatus, WeaponState};

/// The members of the crew, in the order of their seats.
///
/// Indexing it with a player who is not in the crew panics; [`Self::get`] does not.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Roster {
    present: BTreeMap<PlayerId, Member>,
    absent: BTreeMap<PlayerId, AbsentMember>,
}

/// A player who has left, and the point that the run had reached when they did.
#[derive(Clone, Copy, Debug, Serialize)]
struct AbsentMember {
    member: Member,
    depth: usize,
    phase: Phase,
}

impl Roster {
    pub(crate) fn count(&self) -> usize {
        self.present.len()
    }

    pub(crate) fn get(&self, player: PlayerId) -> Option<&Member> {
        self.present.get(&player)
    }

    pub(crate) fn get_mut(&mut self, player: PlayerId) -> Option<&mut Member> {
        self.present.get_mut(&player)
    }

    /// Returns the players in a list of their own, so that a loop over them can change the heist.
    pub(crate) fn players(&self) -> Vec<PlayerId> {
        self.present.keys().copied().collect()
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> {
        self.present.values()
    }

    pub(crate) fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.present.values_mut()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (PlayerId, &Member)> {
        self.present.iter().map(|(&id, member)| (id, member))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (PlayerId, &mut Member)> {
        self.present.iter_mut().map(|(&id, member)| (id, member))
    }

    /// Returns the players who are up and inside the sphere.
    pub(crate) fn active(&self) -> impl Iterator<Item = (PlayerId, &Member)> {
        self.iter().filter(|(_, member)| member.is_active())
    }

    /// Returns the centre of each player who is up and inside the sphere.
    pub(crate) fn active_centers(&self) -> impl Iterator<Item = Vec3> {
        self.active().map(|(_, member)| member.center())
    }

    /// Returns whether `predicate` holds for every member. It is false for an empty crew, because
    /// players who have lost their connection may come back.
    pub(crate) fn is_everyone(&self, predicate: impl Fn(&Member) -> bool) -> bool {
        !self.present.is_empty() && self.members().all(predicate)
    }
}

impl Index<PlayerId> for Roster {
    type Output = Member;

    fn index(&self, player: PlayerId) -> &Member {
        self.get(player).expect("the player is in the crew")
    }
}

impl IndexMut<PlayerId> for Roster {
    fn index_mut(&mut self, player: PlayerId) -> &mut Member {
        self.get_mut(player).expect("the player is in the crew")
    }
}

impl Heist {
    /// Adds a player to the crew.
    ///
    /// A player who rejoins in the phase that they left is restored as they were, and the result is
    /// true. Any other must spawn on the bridge; if they are rejoining, they keep their totals.
    pub(crate) fn add_member(
        &mut self,
        player: PlayerId,
        loadout: Loadout,
        is_rejoining: bool,
    ) -> bool {
        let mut status = PlayerStatus::default();
        let absent = self.crew.absent.remove(&player);
        if is_rejoining && let Some(absent) = absent {
            if absent.depth == self.status.depth && absent.phase == self.status.phase {
                self.crew.present.insert(player, absent.member);
                return true;
            }
            let old_status = absent.member.status;
            status.banked = old_status.banked;
            status.lost = old_status.lost;
            status.kills = old_status.kills;
            status.spheres = old_status.spheres;
        }
        let member = Member::new(loadout, status);
        self.crew.present.insert(player, member);
        false
    }

    /// Removes a player from the crew, and remembers them in case they rejoin.
    pub(crate) fn remove_member(&mut self, player: PlayerId) {
        self.release_relic(player, Vec3::ZERO);
        if let Some(member) = self.crew.present.remove(&player) {
            let absent = AbsentMember {
                member,
                depth: self.status.depth,
                phase: self.status.phase,
            };
            self.crew.absent.insert(player, absent);
        }
    }

    /// Equips a player with what they have bought. That is possible only during a muster.
    pub(crate) fn set_loadout(&mut self, player: PlayerId, loadout: Loadout) {
        if self.status.phase == Phase::Muster
            && let Some(member) = self.crew.get_mut(player)
        {
            member.inventory.weapons = WeaponState::new(loadout);
        }
    }

    pub(crate) fn member_mut(&mut self, player: PlayerId) -> Option<&mut Member> {
        self.crew.get_mut(player)
    }
}
