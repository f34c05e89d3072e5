#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Builds an endpoint's query items.
public typealias QueriesBuilder = ArrayBuilder<URLQueryItem>

/// Builds an endpoint's or a service's headers.
public typealias HeadersBuilder = ArrayBuilder<RequestHeader>

/// Builds an array from elements, optionals and arrays, with `if`, `switch` and `for`.
@resultBuilder
public enum ArrayBuilder<Element> {
  /// Takes one element.
  public static func buildExpression(_ element: Element) -> [Element] { [element] }

  /// Takes an element if there is one.
  public static func buildExpression(_ element: Element?) -> [Element] {
    element.map { [$0] } ?? []
  }

  /// Takes several elements.
  public static func buildExpression(_ elements: [Element]) -> [Element] { elements }

  /// Joins the statements of a block.
  public static func buildBlock(_ parts: [Element]...) -> [Element] { buildArray(parts) }

  /// Supports `if` with no `else`.
  public static func buildOptional(_ part: [Element]?) -> [Element] { part ?? [] }

  /// Supports `if`-`else` and `switch`.
  public static func buildEither(first part: [Element]) -> [Element] { part }

  /// Supports `if`-`else` and `switch`.
  public static func buildEither(second part: [Element]) -> [Element] { part }

  /// Supports `for`.
  public static func buildArray(_ parts: [[Element]]) -> [Element] { parts.flatMap { $0 } }

  /// Supports `if #available`.
  public static func buildLimitedAvailability(_ part: [Element]) -> [Element] { part }
}
