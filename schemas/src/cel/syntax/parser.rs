//! Parses tokens into a syntax tree.

use super::lexer::{Token, tokens};
use super::{Element, Expr, Kind, Literal, Selection, macros};
use crate::Release;
use crate::cel::names::is_reserved;
use crate::cel::problem::{Problem, Span};
use crate::release::Server;
use crate::release::changes::OPTIONALS;

/// The server's limit on the characters of an expression.
const MAX_LENGTH: usize = 100_000;
/// The server's limit on nested brackets, and on a chain of operators, selections and methods.
const MAX_DEPTH: usize = 250;
/// Our limit on the height of a tree, which keeps the passes over it within a small stack.
const MAX_HEIGHT: usize = 300;

/// The binary operators, loosest first.
const PRECEDENCE: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];

type Parsed<T = Expr> = Result<T, Problem>;

pub(in crate::cel) fn parse(source: &str, release: Release, server: &Server) -> Parsed {
    if source.chars().count() > MAX_LENGTH {
        return Err(Problem::syntax(&(0..source.len()), format!("the limit is {MAX_LENGTH} characters")));
    }
    let mut parser = Parser { tokens: tokens(source, server)?, at: 0, release, brackets: 0, built: Vec::new() };
    let expr = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(expr),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    release: Release,
    brackets: usize,
    /// The trees that have no parent yet.
    built: Vec<Extent>,
}

struct Extent {
    start: usize,
    /// The depth as the server counts it.
    depth: usize,
    height: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.at].0
    }

    fn span(&self) -> &Span {
        &self.tokens[self.at].1
    }

    fn span_from(&self, start: usize) -> Span {
        start..self.tokens[self.at - 1].1.end
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> Problem {
        let help = match self.peek() {
            Token::Name("and") => Some("write `&&`"),
            Token::Name("or") => Some("write `||`"),
            _ => None,
        };
        Problem::syntax(self.span(), format!("expected {what}")).help(help)
    }

    /// Takes the `?` of an optional selection, index or element.
    fn optional(&mut self) -> Parsed<bool> {
        if *self.peek() == Token::Symbol("?") {
            Problem::unless_available("optional values", OPTIONALS, self.release, self.span())?;
        }
        Ok(self.eat("?"))
    }

    /// Makes the parent of all that was parsed since `start`. If `chained`, it counts towards the server's limit.
    fn node(&mut self, start: usize, kind: Kind, chained: bool) -> Parsed {
        let (mut depth, mut height) = (0, 0);
        while let Some(child) = self.built.pop_if(|child| child.start >= start) {
            (depth, height) = (depth.max(child.depth), height.max(child.height));
        }
        let (depth, height, span) = (depth + usize::from(chained), height + 1, self.span_from(start));
        if depth > MAX_DEPTH {
            return Err(too_deep(&span));
        }
        if height > MAX_HEIGHT {
            return Err(Problem::not_modelled(&span, &format!("expressions over {MAX_HEIGHT} levels deep")));
        }
        self.built.push(Extent { start, depth, height });
        Ok(Expr::new(kind, span))
    }

    fn operation(&mut self, start: usize, operator: &str, args: Vec<Expr>) -> Parsed {
        let chained = args.len() > 1;
        self.node(start, Kind::call(operator, false, args), chained)
    }

    fn expression(&mut self) -> Parsed {
        self.brackets += 1;
        if self.brackets > MAX_DEPTH {
            return Err(too_deep(self.span()));
        }
        let start = self.span().start;
        let expr = self.binary(0).and_then(|first| if self.eat("?") { self.choice(start, first) } else { Ok(first) });
        self.brackets -= 1;
        expr
    }

    fn choice(&mut self, start: usize, condition: Expr) -> Parsed {
        let then = self.binary(0)?;
        self.expect(":")?;
        let otherwise = self.expression()?;
        self.operation(start, "?:", vec![condition, then, otherwise])
    }

    fn binary(&mut self, loosest: usize) -> Parsed {
        let start = self.span().start;
        let mut left = self.unary()?;
        while let &Token::Symbol(operator) = self.peek()
            && let Some(level) = (loosest..PRECEDENCE.len()).find(|&level| PRECEDENCE[level].contains(&operator))
        {
            left = self.operands(start, left, operator, level + 1)?;
        }
        Ok(left)
    }

    fn operands(&mut self, start: usize, first: Expr, operator: &'static str, tighter: usize) -> Parsed {
        let is_logic = matches!(operator, "&&" | "||");
        let mut terms = vec![first];
        while (is_logic || terms.len() < 2) && self.eat(operator) {
            terms.push(self.binary(tighter)?);
        }
        if is_logic {
            return self.node(start, Kind::Logic { decisive: operator == "||", terms }, false);
        }
        self.operation(start, operator, terms)
    }

    fn unary(&mut self) -> Parsed {
        let start = self.span().start;
        let operator = if *self.peek() == Token::Symbol("!") { "!" } else { "-" };
        let mut odd = false;
        if !self.at_negative_number() {
            while self.eat(operator) {
                odd = !odd;
            }
        }
        let operand_start = self.span().start;
        let mut operand = self.primary()?;
        while matches!(self.peek(), Token::Symbol("." | "[")) {
            operand =
                if self.eat(".") { self.member(operand_start, operand) } else { self.index(operand_start, operand) }?;
        }
        if odd { self.operation(start, operator, vec![operand]) } else { Ok(operand) }
    }

    fn at_negative_number(&self) -> bool {
        *self.peek() == Token::Symbol("-")
            && matches!(self.tokens[self.at + 1].0, Token::Integer(_) | Token::Literal(Literal::Double(_)))
    }

    fn member(&mut self, start: usize, operand: Expr) -> Parsed {
        let selection = if self.optional()? { Selection::Optional } else { Selection::Value };
        if let &Token::QuotedName(name) = self.peek() {
            self.at += 1;
            return self.node(start, Kind::Select(Box::new(operand), name.to_owned(), selection), true);
        }
        let name = self.name()?;
        let kind = if selection == Selection::Value && self.eat("(") {
            let args = self.arguments(vec![operand])?;
            macros::method(name, args, self.release, &self.span_from(start))?
        } else {
            Kind::Select(Box::new(operand), name.to_owned(), selection)
        };
        self.node(start, kind, true)
    }

    fn index(&mut self, start: usize, operand: Expr) -> Parsed {
        self.expect("[")?;
        let operator = if self.optional()? { "[?]" } else { "[]" };
        let index = self.expression()?;
        self.expect("]")?;
        self.operation(start, operator, vec![operand, index])
    }

    fn name(&mut self) -> Parsed<&'a str> {
        let &Token::Name(name) = self.peek() else {
            let word = self.peek().to_string();
            let help = is_reserved(&word).then(|| format!("a field with this reserved name is written `__{word}__`"));
            return Err(self.expected("a name").help(help));
        };
        self.at += 1;
        Ok(name)
    }

    fn arguments(&mut self, mut args: Vec<Expr>) -> Parsed<Vec<Expr>> {
        if !self.eat(")") {
            args.push(self.expression()?);
            while self.eat(",") {
                args.push(self.expression()?);
            }
            self.expect(")")?;
        }
        Ok(args)
    }

    fn primary(&mut self) -> Parsed {
        let start = self.span().start;
        let kind = match self.peek() {
            Token::Symbol("(") => return self.parenthesised(),
            Token::Symbol("[") => self.elements("]", Self::item).map(Kind::List),
            Token::Symbol("{") => self.elements("}", Self::entry).map(Kind::Map),
            Token::Symbol(".") | Token::Name(_) => self.named(start),
            _ => self.literal().map(Kind::Literal),
        };
        self.node(start, kind?, false)
    }

    fn parenthesised(&mut self) -> Parsed {
        self.at += 1;
        self.expression().and_then(|inner| self.expect(")").map(|()| inner))
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let sign = if self.at_negative_number() && self.eat("-") { -1 } else { 1 };
        let literal = match self.peek() {
            Token::Integer(magnitude) => i64::try_from(i128::from(sign) * i128::from(*magnitude))
                .map(Literal::Int)
                .map_err(|_| Problem::syntax(self.span(), "the number is out of range"))?,
            Token::Literal(Literal::Double(magnitude)) => Literal::Double(f64::from(sign) * magnitude),
            Token::Literal(literal) => literal.clone(),
            _ => return Err(self.expected("a value")),
        };
        self.at += 1;
        Ok(literal)
    }

    fn named(&mut self, start: usize) -> Parsed<Kind> {
        self.eat(".");
        self.refuse_message(start)?;
        let name = self.name()?;
        if is_reserved(name) {
            return Err(Problem::syntax(&self.span_from(start), format!("`{name}` is a reserved word")));
        }
        if self.eat("(") {
            macros::function(name, self.arguments(Vec::new())?)
        } else {
            Ok(Kind::Variable(name.into()))
        }
    }

    /// Stops at `a.B{`. The only messages that a rule could build are the well-known ones of protobuf.
    fn refuse_message(&self, start: usize) -> Parsed<()> {
        let mut rest = self.tokens[self.at..].iter();
        match rest.find(|(token, _)| !matches!(token, Token::Name(_) | Token::Symbol("."))) {
            Some((Token::Symbol("{"), brace)) if *self.peek() == Token::Name("google") => {
                Err(Problem::not_modelled(&(start..brace.end), "protobuf messages"))
            }
            _ => Ok(()),
        }
    }

    fn elements<T>(&mut self, close: &'static str, element: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.at += 1;
        let mut elements = Vec::new();
        // The grammar allows a comma with nothing before it.
        let mut more = !self.eat(",");
        while more && *self.peek() != Token::Symbol(close) {
            elements.push(element(self)?);
            more = self.eat(",");
        }
        self.expect(close).map(|()| elements)
    }

    fn item(&mut self) -> Parsed<Element> {
        Ok(Element { optional: self.optional()?, value: self.expression()? })
    }

    fn entry(&mut self) -> Parsed<(Expr, Element)> {
        let Element { value: key, optional } = self.item()?;
        self.expect(":")?;
        Ok((key, Element { value: self.expression()?, optional }))
    }
}

fn too_deep(span: &Span) -> Problem {
    Problem::syntax(span, format!("the limit is {MAX_DEPTH} levels of nesting")).help(Some("split the rule"))
}
