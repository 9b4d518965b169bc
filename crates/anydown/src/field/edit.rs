//! Building a field, and changing it while the game runs.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use glam::Vec3;

use super::carry_region::CarryRegion;
use super::index::TierIndex;
use super::prepared::PreparedSource;
use super::{Area, Field, IndexedArea, Slot, Source, SourceId, Tier};
use crate::invalid::{Checked, Invalid, Within, finite_vector, suggest};
use crate::space::{FrameMove, Placement, vector};

impl Field {
    /// Creates a field, and indexes it once. Tiers that are not listed have their defaults.
    ///
    /// # Errors
    /// Fails if a value is invalid, a name or level repeats, or an area lists an unknown source.
    pub fn new(
        sources: impl IntoIterator<Item = Source>,
        tiers: impl IntoIterator<Item = Tier>,
        areas: impl IntoIterator<Item = Area>,
    ) -> Result<Self, Invalid> {
        let mut field = Self::default();
        for (index, source) in sources.into_iter().enumerate() {
            field
                .insert(source, field.slots.len())
                .within_item("source", index)?;
        }
        for (index, tier) in tiers.into_iter().enumerate() {
            if field.tiers.iter().any(|other| other.level == tier.level) {
                let cause = format!("tier {} is described twice", tier.level);
                return Err(Invalid::new("level", cause, "keep one")).within_item("tier", index);
            }
            tier.check().within_item("tier", index)?;
            field.tiers.push(tier);
        }
        for (index, area) in areas.into_iter().enumerate() {
            field.insert_area(area).within_item("area", index)?;
        }
        field.reindex();
        Ok(field)
    }

    /// Returns the gravity where no source takes part.
    pub fn ambient(&self) -> Vec3 {
        self.ambient
    }

    /// Sets the gravity where no source takes part.
    ///
    /// # Errors
    /// Fails if the vector is not finite.
    pub fn set_ambient(&mut self, ambient: impl Into<[f32; 3]>) -> Result<(), Invalid> {
        let ambient = vector(ambient);
        finite_vector("ambient", ambient)?;
        self.ambient = ambient;
        Ok(())
    }

    /// Adds a source and rebuilds the index. For thousands at once, [`Self::new`] is faster.
    ///
    /// # Errors
    /// Fails if a value is invalid or the name is taken. The field is then unchanged.
    pub fn add(&mut self, source: Source) -> Result<SourceId, Invalid> {
        let free_slot = self.slots.iter().position(|slot| slot.source.is_none());
        let id = self.insert(source, free_slot.unwrap_or(self.slots.len()))?;
        self.reindex();
        Ok(id)
    }

    /// Removes a source and rebuilds the index. Areas that list it keep their other sources.
    pub fn remove(&mut self, id: SourceId) -> Option<Source> {
        let removed = self.take(id)?;
        self.slots[id.slot as usize].generation += 1;
        self.reindex();
        Some(removed.source)
    }

    /// Replaces the source that has this id. Returns false if there is none.
    ///
    /// # Errors
    /// Fails if a value is invalid or the name is taken. The field is then unchanged.
    pub fn replace(&mut self, id: SourceId, source: Source) -> Result<bool, Invalid> {
        let Some(old) = self.take(id) else {
            return Ok(false);
        };
        if let Err(error) = self.insert(source, id.slot as usize) {
            self.insert(old.source, id.slot as usize)?;
            return Err(error);
        }
        self.reindex();
        Ok(true)
    }

    /// Switches a source on or off, at no cost. Returns false if there is none with this id.
    pub fn set_enabled(&mut self, id: SourceId, enabled: bool) -> bool {
        let Some(prepared) = self.prepared_mut(id) else {
            return false;
        };
        prepared.source.enabled = enabled;
        true
    }

    /// Moves a source, cheaply enough to do every tick. Returns false if there is none with this id.
    ///
    /// # Errors
    /// Fails if the placement is not finite. The field is then unchanged.
    pub fn place(
        &mut self,
        id: SourceId,
        placement: impl Into<Placement>,
    ) -> Result<bool, Invalid> {
        let placement = placement.into();
        placement.check()?;
        let Some(prepared) = self.prepared_mut(id) else {
            return Ok(false);
        };
        prepared.source.placement = placement;
        prepared.update_placement();
        self.refit(id.slot);
        Ok(true)
    }

    /// Sets the pull at a source's ground in m/s², cheaply enough to do every tick. Returns false if
    /// there is no source with this id.
    ///
    /// # Errors
    /// Fails if the strength is not finite. The field is then unchanged.
    pub fn set_strength(&mut self, id: SourceId, strength: f32) -> Result<bool, Invalid> {
        let Some(prepared) = self.prepared_mut(id) else {
            return Ok(false);
        };
        prepared.set_strength(strength)?;
        self.refit(id.slot);
        Ok(true)
    }

    /// Moves the sources and areas that ride on a frame. For a whole level, use `Level::move_frame`.
    pub fn move_frame(&mut self, frame_move: &FrameMove) {
        for slot in 0..self.slots.len() {
            if let Some(prepared) = &mut self.slots[slot].source
                && prepared.source.placement.follow(frame_move)
            {
                prepared.update_placement();
                self.refit(slot as u32);
            }
        }
        for indexed in &mut self.areas {
            if indexed.area.placement.follow(frame_move) {
                self.carry_region.add_area(&indexed.area);
            }
        }
    }

    /// Sets how the sources of one tier combine.
    ///
    /// # Errors
    /// Fails if the tier's `blend` is negative.
    pub fn set_tier(&mut self, tier: Tier) -> Result<(), Invalid> {
        tier.check()?;
        self.tiers.retain(|other| other.level != tier.level);
        self.tiers.push(tier);
        self.reindex();
        Ok(())
    }

    /// Adds an area.
    ///
    /// # Errors
    /// Fails if a value is invalid, the name is taken, or it lists an unknown source.
    pub fn add_area(&mut self, area: Area) -> Result<(), Invalid> {
        self.insert_area(area)?;
        self.reindex();
        Ok(())
    }

    /// Moves the area with this name, cheaply enough to do every tick. Returns false if there is none.
    ///
    /// # Errors
    /// Fails if the placement is not finite. The field is then unchanged.
    pub fn place_area(
        &mut self,
        name: &str,
        placement: impl Into<Placement>,
    ) -> Result<bool, Invalid> {
        let mut placement = placement.into();
        placement.check()?;
        let Some(index) = self.areas().position(|area| area.name == name) else {
            return Ok(false);
        };
        let area = &mut self.areas[index].area;
        let old = &area.placement;
        if placement.parent.is_none() && (old.has_moved() || !placement.is_still()) {
            (placement.start_rotation).get_or_insert_with(|| old.start_in_world());
        }
        area.placement = placement;
        self.carry_region.add_area(area);
        Ok(true)
    }

    /// Removes the area with this name.
    pub fn remove_area(&mut self, name: &str) -> Option<Area> {
        let index = self.areas().position(|area| area.name == name)?;
        Some(self.areas.remove(index).area)
    }

    fn prepared_mut(&mut self, id: SourceId) -> Option<&mut PreparedSource> {
        self.source(id)?;
        self.slots[id.slot as usize].source.as_mut()
    }

    /// Empties the slot of a source, without changing its generation or the index.
    fn take(&mut self, id: SourceId) -> Option<PreparedSource> {
        let rank = self.name_rank(&self.source(id)?.name).ok()?;
        self.by_name.remove(rank);
        self.slots[id.slot as usize].source.take()
    }

    /// Puts a source in `slot`, which is empty or one past the last, without rebuilding the index.
    fn insert(&mut self, source: Source, slot: usize) -> Result<SourceId, Invalid> {
        let Err(rank) = self.name_rank(&source.name) else {
            let cause = format!("two sources are named `{}`", source.name);
            return Err(Invalid::new("name", cause, "rename one of them"));
        };
        let prepared = PreparedSource::new(source)?;
        if slot == self.slots.len() {
            self.slots.push(Slot::default());
        }
        self.slots[slot].source = Some(prepared);
        self.by_name.insert(rank, slot as u32);
        Ok(self.id(slot as u32))
    }

    fn insert_area(&mut self, area: Area) -> Checked {
        area.check()?;
        if self.areas().any(|other| other.name == area.name) {
            let cause = format!("two areas are named `{}`", area.name);
            return Err(Invalid::new("name", cause, "rename one of them"));
        }
        if let Some(unknown) = area.sources.iter().find(|name| self.find(name).is_none()) {
            let known = self.sources().map(|(_, source)| source.name.as_str());
            let cause = format!(
                "area `{}` lists `{unknown}`, but no source has that name",
                area.name
            );
            return Err(Invalid::new("sources", cause, suggest(unknown, known)));
        }
        area.shape.prepare();

        // Areas are tried by descending priority, and then by name.
        let index = self.areas.partition_point(|other| {
            (Reverse(other.area.priority), &other.area.name) < (Reverse(area.priority), &area.name)
        });
        let tiers = Vec::new();
        self.areas.insert(index, IndexedArea { area, tiers });
        Ok(())
    }

    /// Updates each index that holds the source in `slot`, after its influence has changed.
    fn refit(&mut self, slot: u32) {
        if let Some(prepared) = &self.slots[slot as usize].source {
            self.carry_region.add_source(prepared);
        }
        let area_tiers = self.areas.iter_mut().flat_map(|indexed| &mut indexed.tiers);
        for tier in area_tiers.chain(&mut self.global_tiers) {
            tier.update(slot, &self.slots);
        }
    }

    fn reindex(&mut self) {
        self.carry_region = CarryRegion::default();
        for prepared in self.slots.iter().filter_map(|slot| slot.source.as_ref()) {
            self.carry_region.add_source(prepared);
        }
        for indexed in &self.areas {
            self.carry_region.add_area(&indexed.area);
        }

        let global_slots = self
            .sources()
            .filter(|(_, source)| !source.area_only)
            .map(|(id, _)| id.slot)
            .collect();
        self.global_tiers = self.index_tiers(global_slots);

        for index in 0..self.areas.len() {
            let slots = self.slots_in_name_order(&self.areas[index].area.sources);
            self.areas[index].tiers = self.index_tiers(slots);
        }
    }

    /// Returns the slot of each source that `names` lists, without repeats.
    fn slots_in_name_order(&self, names: &[String]) -> Vec<u32> {
        let ranks: BTreeSet<usize> = names
            .iter()
            .filter_map(|name| self.name_rank(name).ok())
            .collect();
        ranks.into_iter().map(|rank| self.by_name[rank]).collect()
    }

    /// Builds an index for each tier of the sources in `slots`, from the lowest tier up.
    fn index_tiers(&self, mut slots: Vec<u32>) -> Vec<TierIndex> {
        let level_of = |&slot: &u32| {
            self.prepared(slot)
                .map_or(0, |prepared| prepared.source.tier)
        };
        slots.sort_by_key(level_of);

        let mut indices = Vec::new();
        for members in slots.chunk_by(|a, b| level_of(a) == level_of(b)) {
            let level = level_of(&members[0]);
            let settings = self.tiers.iter().find(|tier| tier.level == level);
            let tier = settings.copied().unwrap_or(Tier::new(level));
            indices.push(TierIndex::new(tier, members, &self.slots));
        }
        indices
    }
}
