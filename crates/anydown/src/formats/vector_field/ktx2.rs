//! Writes a vector field as a KTX2 3D texture, with one mip level and no supercompression.
//!
//! The layout and the names are those of Khronos's KTX 2.0 and Data Format specifications:
//!
//! 1. The identifier and the header.
//! 2. The index, which locates the next two sections, and the level index, which locates the texels.
//! 3. The data format descriptor (DFD).
//! 4. The key/value data (KVD), which holds the field's bounds.
//! 5. The texels. RGB is the vector, and alpha is its length.

use std::io::{self, Write};

use crate::shape::Grid;
use crate::space::Aabb;

const IDENTIFIER: &[u8; 12] = b"\xabKTX 20\xbb\r\n\x1a\n";
const VK_FORMAT_R32G32B32A32_SFLOAT: u32 = 109;
const CHANNEL_BYTES: u32 = 4;
const TEXEL_BYTES: u32 = 4 * CHANNEL_BYTES;
/// The DFD begins at this byte, after the identifier, the header, the index and one level's index.
const DFD_OFFSET: u32 = 104;
/// Each key/value pair is padded to a multiple of this many bytes.
const KVD_ALIGNMENT: usize = 4;

pub(super) fn write(out: &mut impl Write, grid: &Grid) -> io::Result<()> {
    let dfd = data_format_descriptor();
    let kvd = key_value_data(grid.bounds());
    let kvd_offset = DFD_OFFSET + dfd.len() as u32;
    let level_offset = (kvd_offset as usize + kvd.len()).next_multiple_of(TEXEL_BYTES as usize);
    let level_bytes = grid.vectors().len() as u64 * u64::from(TEXEL_BYTES);
    let [width, height, depth] = grid.counts();

    let words = [
        VK_FORMAT_R32G32B32A32_SFLOAT, // vkFormat
        CHANNEL_BYTES,                 // typeSize
        width,                         // pixelWidth
        height,                        // pixelHeight
        depth,                         // pixelDepth
        0,                             // layerCount: not an array texture
        1,                             // faceCount
        1,                             // levelCount
        0,                             // supercompressionScheme: none
        DFD_OFFSET,                    // dfdByteOffset
        dfd.len() as u32,              // dfdByteLength
        kvd_offset,                    // kvdByteOffset
        kvd.len() as u32,              // kvdByteLength
    ];
    let double_words = [
        0,                   // sgdByteOffset: no supercompression global data
        0,                   // sgdByteLength
        level_offset as u64, // levels[0].byteOffset
        level_bytes,         // levels[0].byteLength
        level_bytes,         // levels[0].uncompressedByteLength
    ];
    let mut preamble = IDENTIFIER.to_vec();
    preamble.extend(words.into_iter().flat_map(u32::to_le_bytes));
    preamble.extend(double_words.into_iter().flat_map(u64::to_le_bytes));
    preamble.extend(dfd);
    preamble.extend(kvd);
    preamble.resize(level_offset, 0);
    out.write_all(&preamble)?;

    for vector in grid.vectors() {
        let texel = vector.extend(vector.length()).to_array();
        out.write_all(texel.map(f32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}

/// Describes linear RGBA with a signed 32-bit float in each channel, as one basic descriptor block.
fn data_format_descriptor() -> Vec<u8> {
    /// The block has a header of 24 bytes, and a sample of 16 bytes for each channel.
    const BLOCK_BYTES: u32 = 24 + 4 * 16;
    const VERSION: u32 = 2;
    const MODEL_RGBSDA: u32 = 1;
    const PRIMARIES_BT709: u32 = 1;
    const TRANSFER_LINEAR: u32 = 1;
    /// The RGBSDA model gives these ids to red, green, blue and alpha.
    const CHANNEL_IDS: [u32; 4] = [0, 1, 2, 15];
    const CHANNEL_BITS: u32 = 8 * CHANNEL_BYTES;
    const SIGNED_FLOAT_QUALIFIERS: u32 = 0xc0;

    let color_space = MODEL_RGBSDA | (PRIMARIES_BT709 << 8) | (TRANSFER_LINEAR << 16);
    let mut words = vec![
        4 + BLOCK_BYTES,               // dfdTotalSize, which counts its own four bytes
        0,                             // vendorId and descriptorType: Khronos, basic
        VERSION | (BLOCK_BYTES << 16), // versionNumber and descriptorBlockSize
        color_space,                   // colorModel, colorPrimaries and transferFunction
        0,                             // texelBlockDimension0 to 3: one texel
        TEXEL_BYTES,                   // bytesPlane0 to 3
        0,                             // bytesPlane4 to 7
    ];
    for (channel, id) in (0..).zip(CHANNEL_IDS) {
        let bit_offset = channel * CHANNEL_BITS;
        let bit_length = CHANNEL_BITS - 1; // The format stores one less than the length.
        let channel_type = SIGNED_FLOAT_QUALIFIERS | id;
        words.push(bit_offset | (bit_length << 16) | (channel_type << 24));
        words.push(0); // samplePosition0 to 3
        words.push((-1.0_f32).to_bits()); // sampleLower
        words.push(1.0_f32.to_bits()); // sampleUpper
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn key_value_data(Aabb { min, max }: Aabb) -> Vec<u8> {
    let bounds = format!(
        "anydown.bounds\0{},{},{},{},{},{}\0",
        min.x, min.y, min.z, max.x, max.y, max.z
    );
    let mut data = Vec::new();
    for pair in ["KTXorientation\0ruo\0", "KTXwriter\0anydown\0", &bounds] {
        data.extend((pair.len() as u32).to_le_bytes());
        data.extend(pair.as_bytes());
        data.resize(data.len().next_multiple_of(KVD_ALIGNMENT), 0);
    }
    data
}
