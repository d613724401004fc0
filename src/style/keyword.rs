//! Enums that parse from and serialize to keywords.

/// Declares an enum with `ALL`, `as_str`, `Display` and `FromStr`. Aliases after a `|` are parsed, never serialized.
macro_rules! keywords {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident as $description:literal {
            $($(#[$variant_attribute:meta])* $variant:ident = $keyword:literal $(| $alias:literal)*,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_attribute])* $variant,)*
        }

        impl $name {
            /// Every variant, in declaration order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The keyword.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> $crate::error::Result<Self> {
                match text {
                    $($keyword $(| $alias)* => Ok(Self::$variant),)*
                    _ => Err($crate::error::Error::new(
                        $crate::error::ErrorKind::Syntax,
                        format!("expected {}, got {text:?}; valid keywords: {}", $description, [$($keyword),*].join(", ")),
                    )),
                }
            }
        }
    };
}

pub(crate) use keywords;
