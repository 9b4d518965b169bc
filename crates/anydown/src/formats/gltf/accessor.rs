//! Reads the numbers of an accessor: interleaved or packed, normalized or not, dense or sparse.

use glam::Vec3;

use super::asset::{Asset, View};
use super::json::Accessor;
use crate::formats::Problem;

/// An accessor with no buffer view is all zeros. It takes no room in the file, so it needs a limit of its own.
const MAX_ZEROS: usize = 3 << 24;

#[derive(Clone, Copy)]
enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    fn from_code(code: u32) -> Option<Self> {
        match code {
            5120 => Some(Self::I8),
            5121 => Some(Self::U8),
            5122 => Some(Self::I16),
            5123 => Some(Self::U16),
            5125 => Some(Self::U32),
            5126 => Some(Self::F32),
            _ => None,
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Decodes [`Self::size`] little-endian bytes.
    fn decode(self, bytes: &[u8], is_normalized: bool) -> f64 {
        let bits = u32::from_le_bytes(std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)));
        let (value, max): (f64, f64) = match self {
            Self::I8 => ((bits as i8).into(), i8::MAX.into()),
            Self::U8 => (bits.into(), u8::MAX.into()),
            Self::I16 => ((bits as i16).into(), i16::MAX.into()),
            Self::U16 => (bits.into(), u16::MAX.into()),
            Self::U32 => (bits.into(), u32::MAX.into()),
            Self::F32 => return f32::from_bits(bits).into(),
        };
        if is_normalized {
            (value / max).max(-1.0)
        } else {
            value
        }
    }
}

/// Where and how the elements of an accessor lie in a buffer view.
struct Layout {
    offset: usize,
    count: usize,
    component_type: ComponentType,
    is_normalized: bool,
}

/// The numbers in each element; none for an unknown type.
pub(super) fn width(accessor: &Accessor) -> Option<usize> {
    match accessor.element_type.as_str() {
        "SCALAR" => Some(1),
        "VEC2" => Some(2),
        "VEC3" => Some(3),
        "VEC4" => Some(4),
        "MAT4" => Some(16),
        _ => None,
    }
}

pub(super) fn vectors(asset: &Asset, index: usize) -> Result<Vec<Vec3>, Problem> {
    Ok(floats(asset, index)?
        .into_iter()
        .map(Vec3::from_array)
        .collect())
}

pub(super) fn floats<const N: usize>(
    asset: &Asset,
    index: usize,
) -> Result<Vec<[f32; N]>, Problem> {
    read(asset, index, |number| number as f32)
}

pub(super) fn integers<const N: usize>(
    asset: &Asset,
    index: usize,
) -> Result<Vec<[u32; N]>, Problem> {
    read(asset, index, |number| number as u32)
}

/// Refuses an accessor that does not have `count` elements, as those that it is used with have.
pub(super) fn check_count(asset: &Asset, index: usize, count: usize) -> Result<(), Problem> {
    let item = ("accessors", index);
    let own = asset.item(&asset.root.accessors, item)?.count;
    if own != count {
        return Err(asset.problem(
            item,
            &format!("has {own} elements where {count} are needed"),
        ));
    }
    Ok(())
}

fn read<T: Copy + Default, const N: usize>(
    asset: &Asset,
    index: usize,
    convert: fn(f64) -> T,
) -> Result<Vec<[T; N]>, Problem> {
    let item = ("accessors", index);
    let accessor = asset.item(&asset.root.accessors, item)?;
    let component_type = |code| {
        ComponentType::from_code(code).ok_or_else(|| asset.problem(item, "has an unknown type"))
    };
    let overrun = || asset.problem(item, "runs past the end of its buffer view");
    if width(accessor) != Some(N) {
        return Err(asset.problem(item, &format!("should have {N} numbers in each element")));
    }
    let layout = Layout {
        offset: accessor.byte_offset,
        count: accessor.count,
        component_type: component_type(accessor.component_type)?,
        is_normalized: accessor.normalized,
    };
    let mut values = match accessor.buffer_view {
        Some(view) => elements(asset.view(view)?, &layout, convert).ok_or_else(overrun)?,
        None if accessor.count <= MAX_ZEROS / N => vec![[T::default(); N]; accessor.count],
        None => return Err(asset.problem(item, "has no data")),
    };
    let Some(sparse) = &accessor.sparse else {
        return Ok(values);
    };

    let index_layout = Layout {
        offset: sparse.indices.byte_offset,
        count: sparse.count,
        component_type: component_type(sparse.indices.component_type)?,
        is_normalized: false,
    };
    let value_layout = Layout {
        offset: sparse.values.byte_offset,
        count: sparse.count,
        ..layout
    };
    let indices = elements(
        asset.view(sparse.indices.buffer_view)?,
        &index_layout,
        |number| number as usize,
    );
    let replacements = elements(
        asset.view(sparse.values.buffer_view)?,
        &value_layout,
        convert,
    );
    let (indices, replacements) = indices.zip(replacements).ok_or_else(overrun)?;
    for ([index], replacement) in indices.into_iter().zip(replacements) {
        let out_of_range = || {
            asset.problem(
                item,
                &format!("replaces element {index} of {}", accessor.count),
            )
        };
        *values.get_mut(index).ok_or_else(out_of_range)? = replacement;
    }
    Ok(values)
}

/// Returns none if the elements run past the end of the view.
fn elements<T, const N: usize>(
    view: View<'_>,
    layout: &Layout,
    convert: fn(f64) -> T,
) -> Option<Vec<[T; N]>> {
    let bytes = view.bytes.get(layout.offset..)?;
    let size = layout.component_type.size();
    let stride = view.stride.unwrap_or(size * N);
    let element = |index: usize| {
        let element = bytes.get(index.checked_mul(stride)?..)?.get(..size * N)?;
        let component = |i: usize| {
            layout
                .component_type
                .decode(&element[i * size..][..size], layout.is_normalized)
        };
        Some(std::array::from_fn(|i| convert(component(i))))
    };
    (0..layout.count).map(element).collect()
}
