//! Reading and writing pixels.

use crate::support::assert_pixel;
use scumble::{CompositeOperation, Context, ErrorKind, ImageData, Result};

const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Image data whose red and green channels are each pixel's x and y.
fn create_coordinate_data(width: u32, height: u32) -> Result<ImageData> {
    let bytes = (0..width * height).flat_map(|index| [(index % width) as u8, (index / width) as u8, 7, 255]);
    ImageData::from_vec(width, height, bytes.collect())
}

#[test]
fn image_data_round_trips_regardless_of_the_drawing_state() -> Result<()> {
    let mut ctx = Context::new(100, 80)?;
    ctx.fill_rect(0, 0, 100, 80);
    ctx.scale(2, 2);
    ctx.clip();
    ctx.set_global_alpha(0.5);
    ctx.global_composite_operation = CompositeOperation::Xor;
    let mut data = create_coordinate_data(37, 70)?;
    data.data_mut()[..8].copy_from_slice(&[0, 0, 0, 0, 255, 0, 255, 3]);
    ctx.put_image_data(&data, 5, 9);
    assert!(ctx.get_image_data(5, 9, 37, 70)? == data);
    assert!(ctx.get_image_data(42.9, 79, -37, -70)? == data);
    assert_pixel(&mut ctx, (42, 9), BLACK, 0);
    Ok(())
}

#[test]
fn pixels_outside_the_canvas_are_transparent_and_cannot_be_written() -> Result<()> {
    let mut ctx = Context::new(2, 1)?;
    ctx.put_image_data(&create_coordinate_data(9, 9)?, -3, -4);
    for x in [9.0, -9.0, 1e300, f64::NAN] {
        ctx.put_image_data(&create_coordinate_data(9, 9)?, x, 0);
        assert_eq!(ctx.pixel(x, 0), [0; 4]);
    }
    assert_eq!(ctx.pixel(-0.5, 0), [0; 4]);
    assert_eq!(ctx.get_image_data(-1, 0, 4, 1)?.data(), [[0; 4], [3, 4, 7, 255], [4, 4, 7, 255], [0; 4]].concat());
    assert_eq!(ctx.get_image_data(i32::MAX, i32::MIN, 2, -1)?.data(), [0; 8]);
    Ok(())
}

#[test]
fn put_image_data_writes_only_the_dirty_rectangle() -> Result<()> {
    let mut ctx = Context::new(20, 20)?;
    ctx.put_image_data_with_dirty_rect(&create_coordinate_data(10, 10)?, 4, 5, 12, 3, -5, -1e9);
    for (x, y) in (0..20).flat_map(|x| (0..20).map(move |y| (x, y))) {
        let is_dirty = (11..14).contains(&x) && (5..8).contains(&y);
        assert_pixel(&mut ctx, (x, y), if is_dirty { [x as u8 - 4, y as u8 - 5, 7, 255] } else { [0; 4] }, 0);
    }
    Ok(())
}

#[test]
fn put_image_data_follows_earlier_draws_and_does_not_modify_snapshots() -> Result<()> {
    let mut ctx = Context::new(4, 4)?;
    let snapshot = ctx.snapshot();
    ctx.fill_rect(0, 0, 4, 4);
    ctx.put_image_data(&create_coordinate_data(2, 2)?, 0, 0);
    assert_pixel(&mut ctx, (1, 1), [1, 1, 7, 255], 0);
    assert!(snapshot.pixels().as_bytes().iter().all(|&byte| byte == 0));
    ctx.clear_rect(0, 0, 4, 4);
    assert_pixel(&mut ctx, (1, 1), [0; 4], 0);
    Ok(())
}

#[test]
fn negative_sizes_are_made_positive_and_invalid_sizes_are_rejected() -> Result<()> {
    let mut ctx = Context::new(4, 4)?;
    assert!(ctx.create_image_data(-3, 2.9)? == ImageData::new(3, 2)?);
    assert!(ctx.create_image_data_like(&create_coordinate_data(3, 2)?) == ImageData::new(3, 2)?);
    assert_eq!(ctx.create_image_data(0.5, 1).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(ctx.get_image_data(f64::NAN, 0, 1, 1).unwrap_err().kind(), ErrorKind::InvalidArgument);
    let error = ctx.get_image_data(0, 0, 1e10, 1e10).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("10000000000"), "{error}");
    Ok(())
}
