//! The trait implementations and thread safety of the public types.

use scumble::{Context, Error, Gradient, Path2D, Result, Style};
use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::thread;

#[test]
fn a_context_moves_between_threads_that_share_paths_paints_and_images() -> Result<()> {
    let mut source = Context::new(5, 10)?;
    source.fill_rect(0, 0, 5, 10);
    let image = source.snapshot();
    let path = Path2D::from_svg("M5 0 h5 v10 h-5 z");
    let mut gradient = Gradient::linear(0, 0, 10, 0)?;
    gradient.add_color_stop(0, "red".parse()?)?;

    let draw = |mut ctx: Context| -> Result<Context> {
        ctx.draw_image(&image, 0, 0)?;
        ctx.fill_style = Style::from(&gradient);
        ctx.fill_path(&path);
        Ok(ctx)
    };
    let contexts = [Context::new(10, 10)?, Context::new(10, 10)?];
    for result in thread::scope(|scope| contexts.map(|ctx| scope.spawn(move || draw(ctx))).map(|handle| handle.join()))
    {
        let mut ctx = result.unwrap()?;
        assert_eq!([ctx.pixel(2, 5), ctx.pixel(7, 5)], [[0, 0, 0, 255], [255, 0, 0, 255]]);
    }
    Ok(())
}

#[test]
fn a_boxed_error_preserves_its_message() {
    let error = Context::new(40_000, 1).unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.clone().into();
    assert_eq!([boxed.to_string(), format!("{boxed:?}")], [error.to_string(), error.to_string()]);
    assert_eq!(boxed.downcast_ref(), Some(&error));
}

/// Asserts that `value` is its type's default and round-trips through a string, and that a parse error quotes its input.
#[track_caller]
fn assert_property_traits<T>(value: &T)
where
    T: Clone + Debug + Default + Display + FromStr<Err = Error> + PartialEq + Send + Sync,
{
    assert_eq!(value, &T::default());
    assert_eq!(value.to_string().parse::<T>().as_ref(), Ok(value));
    let message = "rouund".parse::<T>().unwrap_err().to_string();
    assert!(message.contains("\"rouund\""), "{message}");
}

#[test]
fn each_property_round_trips_and_quotes_invalid_input() -> Result<()> {
    let ctx = Context::new(1, 1)?;
    assert_property_traits(&ctx.fill_style);
    assert_property_traits(&ctx.stroke_style);
    assert_property_traits(&ctx.global_composite_operation);
    assert_property_traits(&ctx.line_cap);
    assert_property_traits(&ctx.line_join);
    assert_property_traits(&ctx.filter);
    assert_property_traits(&ctx.image_smoothing_quality);
    #[cfg(feature = "text")]
    {
        assert_property_traits(&ctx.font);
        assert_property_traits(&ctx.text_align);
        assert_property_traits(&ctx.text_baseline);
        assert_property_traits(&ctx.direction);
        assert_property_traits(&ctx.letter_spacing);
        assert_property_traits(&ctx.word_spacing);
        assert_property_traits(&ctx.font_kerning);
        assert_property_traits(&ctx.font_stretch);
        assert_property_traits(&ctx.font_variant_caps);
        assert_property_traits(&ctx.text_rendering);
    }
    Ok(())
}
