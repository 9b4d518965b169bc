//! Decodes the elements of an accessor: interleaved or tightly packed, normalized or not, dense or sparse.

use glam::Vec3;

use super::asset::{Asset, BufferViewData};
use super::item::Item;
use super::json::{Accessor, Sparse};
use crate::formats::Problem;

/// An accessor with no buffer view may have at most this many components, which are all zero.
/// It takes no room in the file, so the limit on a file's size does not bound it.
const MAX_ZERO_COMPONENTS: usize = 3 << 24;
/// The cause of the error for an accessor whose elements do not fit in its buffer view.
const OVERRUN: &str = "runs past the end of its buffer view";

/// The data type of an accessor's components. Each discriminant is glTF's code for that type.
#[derive(Clone, Copy)]
pub(super) enum ComponentType {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl ComponentType {
    fn from_code(code: u32) -> Option<Self> {
        [
            Self::I8,
            Self::U8,
            Self::I16,
            Self::U16,
            Self::U32,
            Self::F32,
        ]
        .into_iter()
        .find(|component_type| component_type.code() == code)
    }

    pub(super) fn code(self) -> u32 {
        self as u32
    }

    /// Returns the size of one component in bytes.
    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Decodes one component from [`Self::size`] little-endian bytes.
    ///
    /// A normalized integer is mapped to the range from 0 to 1, or from −1 to 1 if it is signed.
    fn decode(self, bytes: &[u8], is_normalized: bool) -> f64 {
        let bits = u32::from_le_bytes(std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)));
        let integer = |value: f64, max: f64| {
            if is_normalized {
                (value / max).max(-1.0)
            } else {
                value
            }
        };
        match self {
            Self::I8 => integer((bits as i8).into(), i8::MAX.into()),
            Self::U8 => integer(bits.into(), u8::MAX.into()),
            Self::I16 => integer((bits as i16).into(), i16::MAX.into()),
            Self::U16 => integer(bits.into(), u16::MAX.into()),
            Self::U32 => integer(bits.into(), u32::MAX.into()),
            Self::F32 => f32::from_bits(bits).into(),
        }
    }
}

/// The location and the encoding of a run of elements in a buffer view.
struct Layout {
    byte_offset: usize,
    count: usize,
    component_type: ComponentType,
    is_normalized: bool,
}

/// Returns the number of components in each element, or `None` for a type that is not supported.
pub(super) fn component_count(accessor: &Accessor) -> Option<usize> {
    match accessor.element_type.as_str() {
        "SCALAR" => Some(1),
        "VEC2" => Some(2),
        "VEC3" => Some(3),
        "VEC4" => Some(4),
        "MAT4" => Some(16),
        _ => None,
    }
}

pub(super) fn read_vectors(asset: &Asset, index: usize) -> Result<Vec<Vec3>, Problem> {
    let elements = read_floats(asset, index)?;
    Ok(elements.into_iter().map(Vec3::from_array).collect())
}

pub(super) fn read_floats<const N: usize>(
    asset: &Asset,
    index: usize,
) -> Result<Vec<[f32; N]>, Problem> {
    read(asset, index, |component| component as f32)
}

pub(super) fn read_integers<const N: usize>(
    asset: &Asset,
    index: usize,
) -> Result<Vec<[u32; N]>, Problem> {
    read(asset, index, |component| component as u32)
}

/// Refuses an accessor unless it has the `expected` number of elements, which other accessors have set.
pub(super) fn check_count(asset: &Asset, index: usize, expected: usize) -> Result<(), Problem> {
    let item = Item::Accessor(index);
    let count = asset.get(&asset.root.accessors, item)?.count;
    if count != expected {
        let cause = format!("has {count} elements where {expected} are needed");
        return Err(asset.problem(item, &cause));
    }
    Ok(())
}

/// Reads accessor `index`, whose elements must have `N` components, and applies `convert` to each component.
fn read<T: Copy + Default, const N: usize>(
    asset: &Asset,
    index: usize,
    convert: fn(f64) -> T,
) -> Result<Vec<[T; N]>, Problem> {
    let item = Item::Accessor(index);
    let accessor = asset.get(&asset.root.accessors, item)?;
    if component_count(accessor) != Some(N) {
        return Err(asset.problem(item, &format!("should have {N} numbers in each element")));
    }
    let layout = Layout {
        byte_offset: accessor.byte_offset,
        count: accessor.count,
        component_type: parse_component_type(asset, item, accessor.component_type)?,
        is_normalized: accessor.normalized,
    };
    let mut elements = match accessor.buffer_view {
        Some(view) => decode_elements(asset.buffer_view(view)?, &layout, convert)
            .ok_or_else(|| asset.problem(item, OVERRUN))?,
        None if layout.count <= MAX_ZERO_COMPONENTS / N => vec![[T::default(); N]; layout.count],
        None => return Err(asset.problem(item, "has no data")),
    };
    if let Some(sparse) = &accessor.sparse {
        apply_sparse(asset, item, sparse, &layout, convert, &mut elements)?;
    }
    Ok(elements)
}

/// Overwrites the `elements` that a sparse accessor lists. Its values are encoded as `dense_layout` says.
fn apply_sparse<T, const N: usize>(
    asset: &Asset,
    item: Item,
    sparse: &Sparse,
    dense_layout: &Layout,
    convert: fn(f64) -> T,
    elements: &mut [[T; N]],
) -> Result<(), Problem> {
    let index_layout = Layout {
        byte_offset: sparse.indices.byte_offset,
        count: sparse.count,
        component_type: parse_component_type(asset, item, sparse.indices.component_type)?,
        is_normalized: false,
    };
    let value_layout = Layout {
        byte_offset: sparse.values.byte_offset,
        count: sparse.count,
        ..*dense_layout
    };
    let index_view = asset.buffer_view(sparse.indices.buffer_view)?;
    let value_view = asset.buffer_view(sparse.values.buffer_view)?;
    let overrun = || asset.problem(item, OVERRUN);
    let indices =
        decode_elements(index_view, &index_layout, |index| index as usize).ok_or_else(overrun)?;
    let values = decode_elements(value_view, &value_layout, convert).ok_or_else(overrun)?;
    for ([index], value) in indices.into_iter().zip(values) {
        if index >= elements.len() {
            let cause = format!("replaces element {index} of {}", elements.len());
            return Err(asset.problem(item, &cause));
        }
        elements[index] = value;
    }
    Ok(())
}

fn parse_component_type(asset: &Asset, item: Item, code: u32) -> Result<ComponentType, Problem> {
    ComponentType::from_code(code).ok_or_else(|| asset.problem(item, "has an unknown type"))
}

/// Decodes the elements that `layout` describes. Returns `None` if they run past the end of the view.
fn decode_elements<T, const N: usize>(
    view: BufferViewData<'_>,
    layout: &Layout,
    convert: fn(f64) -> T,
) -> Option<Vec<[T; N]>> {
    let bytes = view.bytes.get(layout.byte_offset..)?;
    let component_size = layout.component_type.size();
    let element_size = component_size * N;
    let stride = view.stride.unwrap_or(element_size);
    let decode_element = |index: usize| {
        let start = index.checked_mul(stride)?;
        let element = bytes.get(start..)?.get(..element_size)?;
        Some(std::array::from_fn(|i| {
            let component = &element[i * component_size..][..component_size];
            convert(
                layout
                    .component_type
                    .decode(component, layout.is_normalized),
            )
        }))
    };
    (0..layout.count).map(decode_element).collect()
}
