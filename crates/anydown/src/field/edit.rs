//! Building a field, and changing it while the game runs.

use glam::Vec3;

use super::index::TierIndex;
use super::pull::Prepared;
use super::{Area, Field, Slot, Source, SourceId, Tier};
use crate::invalid::{Checked, Invalid, Within, finite_vector, suggest};
use crate::space::{Placement, vector};

impl Field {
    /// A field of all these parts, indexed once. Tiers that are not listed have their defaults.
    ///
    /// # Errors
    /// If a value has no meaning, a name or level repeats, or an area lists an unknown source.
    pub fn new(
        sources: impl IntoIterator<Item = Source>,
        tiers: impl IntoIterator<Item = Tier>,
        areas: impl IntoIterator<Item = Area>,
    ) -> Result<Self, Invalid> {
        let mut field = Self::default();
        for (i, source) in sources.into_iter().enumerate() {
            field
                .insert(source, field.slots.len())
                .within_item("source", i)?;
        }
        for (i, tier) in tiers.into_iter().enumerate() {
            if field.tiers.iter().any(|other| other.level == tier.level) {
                let cause = format!("tier {} is described twice", tier.level);
                return Err(Invalid::new("level", cause, "keep one")).within_item("tier", i);
            }
            tier.check().within_item("tier", i)?;
            field.tiers.push(tier);
        }
        for (i, area) in areas.into_iter().enumerate() {
            field.insert_area(area).within_item("area", i)?;
        }
        field.reindex();
        Ok(field)
    }

    /// The gravity where no source takes part.
    pub fn ambient(&self) -> Vec3 {
        self.ambient
    }

    /// Sets the gravity where no source takes part.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn set_ambient(&mut self, ambient: impl Into<[f32; 3]>) -> Result<(), Invalid> {
        let ambient = vector(ambient);
        finite_vector("ambient", ambient)?;
        self.ambient = ambient;
        Ok(())
    }

    /// Adds a source and rebuilds the index. For thousands at once, [`Self::new`] is faster.
    ///
    /// # Errors
    /// If a value has no meaning or the name is taken. The field is then unchanged.
    pub fn add(&mut self, source: Source) -> Result<SourceId, Invalid> {
        let free = self.slots.iter().position(|slot| slot.source.is_none());
        let id = self.insert(source, free.unwrap_or(self.slots.len()))?;
        self.reindex();
        Ok(id)
    }

    /// Removes a source and rebuilds the index. Areas that list it go on without it.
    pub fn remove(&mut self, id: SourceId) -> Option<Source> {
        let removed = self.take(id)?;
        self.slots[id.slot as usize].generation += 1;
        self.reindex();
        Some(removed.source)
    }

    /// Puts `source` in the place of the one with this id. Returns false if there is none.
    ///
    /// # Errors
    /// If a value has no meaning or the name is taken. The field is then unchanged.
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
        self.prepared_mut(id)
            .map(|prepared| prepared.source.enabled = enabled)
            .is_some()
    }

    /// Moves a source, cheaply enough to do every tick. Returns false if there is none with this id.
    ///
    /// # Errors
    /// If the placement is not finite. The field is then unchanged.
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
        prepared.place(placement);
        let in_areas = self.areas.iter_mut().flat_map(|(_, tiers)| tiers);
        in_areas
            .chain(&mut self.everywhere)
            .for_each(|tier| tier.moved(id.slot, &self.slots));
        Ok(true)
    }

    /// Sets how the sources of one tier combine.
    ///
    /// # Errors
    /// If its `blend` is negative.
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
    /// If a value has no meaning, the name is taken, or it lists an unknown source.
    pub fn add_area(&mut self, area: Area) -> Result<(), Invalid> {
        self.insert_area(area)?;
        self.reindex();
        Ok(())
    }

    /// Moves the area with this name, cheaply enough to do every tick. Returns false if there is none.
    ///
    /// # Errors
    /// If the placement is not finite. The field is then unchanged.
    pub fn place_area(
        &mut self,
        name: &str,
        placement: impl Into<Placement>,
    ) -> Result<bool, Invalid> {
        let (placement, area) = (
            placement.into(),
            self.areas.iter_mut().find(|(area, _)| area.name == name),
        );
        placement
            .check()
            .map(|()| area.map(|(area, _)| area.placement = placement).is_some())
    }

    /// Removes the area with this name.
    pub fn remove_area(&mut self, name: &str) -> Option<Area> {
        let index = self.areas().position(|area| area.name == name)?;
        Some(self.areas.remove(index).0)
    }

    fn prepared_mut(&mut self, id: SourceId) -> Option<&mut Prepared> {
        self.source(id)?;
        self.slots[id.slot as usize].source.as_mut()
    }

    fn take(&mut self, id: SourceId) -> Option<Prepared> {
        let rank = self.rank(&self.source(id)?.name).ok()?;
        self.by_name.remove(rank);
        self.slots[id.slot as usize].source.take()
    }

    fn insert(&mut self, source: Source, slot: usize) -> Result<SourceId, Invalid> {
        let Err(rank) = self.rank(&source.name) else {
            let cause = format!("two sources are named `{}`", source.name);
            return Err(Invalid::new("name", cause, "rename one of them"));
        };
        let prepared = Prepared::new(source)?;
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
        let goes_before =
            |other: &Area| (area.priority, &other.name) < (other.priority, &area.name);
        let place = self.areas.partition_point(|(other, _)| goes_before(other));
        self.areas.insert(place, (area, Vec::new()));
        Ok(())
    }

    fn reindex(&mut self) {
        let outside = self.sources().filter(|(_, source)| !source.area_only);
        self.everywhere = self.index(outside.map(|(id, _)| id.slot).collect());
        for i in 0..self.areas.len() {
            let mut ranks: Vec<usize> = self.areas[i]
                .0
                .sources
                .iter()
                .filter_map(|name| self.rank(name).ok())
                .collect();
            ranks.sort_unstable();
            ranks.dedup();
            self.areas[i].1 =
                self.index(ranks.into_iter().map(|rank| self.by_name[rank]).collect());
        }
    }

    /// One index for each tier that these slots fill, from the lowest up.
    fn index(&self, mut slots: Vec<u32>) -> Vec<TierIndex> {
        let level = |&slot: &u32| {
            self.prepared(slot)
                .map_or(0, |prepared| prepared.source.tier)
        };
        slots.sort_by_key(level);
        let index = |members: &[u32]| {
            let level = level(&members[0]);
            let tier = self.tiers.iter().find(|tier| tier.level == level);
            TierIndex::new(
                tier.copied().unwrap_or(Tier::new(level)),
                members,
                &self.slots,
            )
        };
        slots
            .chunk_by(|a, b| level(a) == level(b))
            .map(index)
            .collect()
    }
}
