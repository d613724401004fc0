//! Numeric arguments.

/// Any primitive number, or a reference to one, so that `ctx.fill_rect(i, 0, 2.5, &height)` needs no casts.
pub trait Number: Sealed {}

/// Seals [`Number`]: the module is private, so no other crate can implement this trait.
pub trait Sealed {
    fn get(&self) -> f64;
}

macro_rules! impl_number {
    ($($primitive:ty)*) => {$(
        impl Number for $primitive {}

        impl Sealed for $primitive {
            #[inline]
            fn get(&self) -> f64 {
                *self as f64
            }
        }
    )*};
}

impl_number!(f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl<T: Number> Number for &T {}

impl<T: Number> Sealed for &T {
    #[inline]
    fn get(&self) -> f64 {
        T::get(self)
    }
}

/// Whether no value is NaN or infinite. Browsers ignore a call with such an argument.
#[inline]
pub(crate) fn are_all_finite<const N: usize>(values: [f64; N]) -> bool {
    // Branch-free: `value * 0.0` is zero for a finite value, and NaN otherwise.
    values.iter().fold(-0.0, |sum, value| sum + value * 0.0) == 0.0
}
