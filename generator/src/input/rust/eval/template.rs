//! Parses format strings.

/// A format string, whose placeholders refer to arguments by position.
pub type Template = Vec<Piece>;

pub enum Piece {
    Text(String),
    Argument { position: usize, options: Options<Count> },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Fixed(usize),
    Argument(usize),
}

/// What follows the colon of a placeholder.
#[derive(Clone, Copy, PartialEq)]
pub struct Options<C = usize> {
    pub fill: char,
    pub align: Option<char>,
    pub has_plus: bool,
    pub is_alternate: bool,
    pub pads_with_zeros: bool,
    pub width: Option<C>,
    pub precision: Option<C>,
    /// The letter or the `?` that selects the trait; `None` for `Display`.
    pub style: Option<char>,
}

impl<C> Options<C> {
    pub const DISPLAY: Self = Self {
        fill: ' ',
        align: None,
        has_plus: false,
        is_alternate: false,
        pads_with_zeros: false,
        width: None,
        precision: None,
        style: None,
    };
}

impl Options {
    /// Returns whether nothing but the trait is chosen.
    pub fn is_plain(self) -> bool {
        self == Self { style: self.style, ..Self::DISPLAY }
    }
}

impl Options<Count> {
    pub fn with_counts<E>(self, count: impl Fn(Count) -> Result<usize, E>) -> Result<Options, E> {
        let Self { fill, align, has_plus, is_alternate, pads_with_zeros, width, precision, style } = self;
        let (width, precision) = (width.map(&count).transpose()?, precision.map(&count).transpose()?);
        Ok(Options { fill, align, has_plus, is_alternate, pads_with_zeros, width, precision, style })
    }
}

/// Parses a format string. `position_of` returns the position of a named argument.
pub fn parse(text: &str, position_of: impl FnMut(&str) -> Option<usize>) -> Option<Template> {
    let mut parser = Parser { rest: text, next_position: 0, position_of };
    let mut pieces = Vec::new();
    while !parser.rest.is_empty() {
        let (text, rest) = parser.rest.split_at(parser.rest.find(['{', '}']).unwrap_or(parser.rest.len()));
        parser.rest = rest;
        pieces.push(match text {
            "" if parser.eat("{{") => Piece::Text("{".to_owned()),
            "" if parser.eat("}}") => Piece::Text("}".to_owned()),
            "" => parser.placeholder()?,
            text => Piece::Text(text.to_owned()),
        });
    }
    Some(pieces)
}

struct Parser<'t, F> {
    rest: &'t str,
    next_position: usize,
    position_of: F,
}

impl<'t, F: FnMut(&str) -> Option<usize>> Parser<'t, F> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'t str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|next| !is_wanted(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'t str {
        self.take_while(|next| next.is_alphanumeric() || next == '_')
    }

    fn position(&mut self, word: &str) -> Option<usize> {
        if word.is_empty() {
            self.next_position += 1;
            return Some(self.next_position - 1);
        }
        word.parse().ok().or_else(|| (self.position_of)(word))
    }

    fn placeholder(&mut self) -> Option<Piece> {
        self.eat("{").then_some(())?;
        let name = self.word();
        self.take_while(char::is_whitespace);
        self.eat(":");
        // `.*` takes its argument before the value does.
        let options = self.options()?;
        self.take_while(char::is_whitespace);
        self.eat("}").then_some(Piece::Argument { position: self.position(name)?, options })
    }

    fn options(&mut self) -> Option<Options<Count>> {
        let is_align = |character: &char| "<^>".contains(*character);
        let mut ahead = self.rest.chars();
        let (fill, align) = match (ahead.next()?, ahead.next().filter(is_align)) {
            (fill, Some(align)) if fill != '}' && self.eat(&format!("{fill}{align}")) => (fill, Some(align)),
            (align, _) => (' ', Some(align).filter(|align| is_align(align) && self.eat(&align.to_string()))),
        };
        let (has_plus, is_alternate) = (self.eat("+"), self.eat("#"));
        let pads_with_zeros = !self.rest.starts_with("0$") && self.eat("0");
        let width = self.count();
        let precision = match self.eat(".") {
            true if self.eat("*") => Some(Count::Argument(self.position("")?)),
            true => Some(self.count()?),
            false => None,
        };
        let style = ['?', 'x', 'X', 'o', 'b'].into_iter().find(|style| self.eat(&style.to_string()));
        Some(Options { fill, align, has_plus, is_alternate, pads_with_zeros, width, precision, style })
    }

    fn count(&mut self) -> Option<Count> {
        let start = self.rest;
        let word = self.word();
        if !word.is_empty() && self.eat("$") {
            return self.position(word).map(Count::Argument);
        }
        self.rest = start;
        self.take_while(|next| next.is_ascii_digit()).parse().ok().map(Count::Fixed)
    }
}
