import Foundation

#if canImport(FoundationXML)
  import FoundationXML
#endif

/// Builds the elements of a preprocessed document from `XMLParser`'s events.
final class XMLTreeBuilder: NSObject, XMLParserDelegate {
  /// The parser searches every declaration in scope for each name.
  private static let maxDeclarations = 1024

  private var root: ParsedElement?
  private var open: [(element: ParsedElement, outerDeclarations: Int)] = []
  private var declarations: [(prefix: String, namespace: String)] = [
    ("xml", "http://www.w3.org/XML/1998/namespace")
  ]
  private var failure: DecodingError?

  static func root(of utf8: [UInt8]) throws -> ParsedElement {
    let builder = XMLTreeBuilder()
    // On Linux, `XMLParser(data:)` refuses more than 10 MB.
    let parser = XMLParser(stream: InputStream(data: Data(utf8)))
    parser.shouldResolveExternalEntities = false
    parser.delegate = builder
    let finished = parser.parse()
    if let failure = builder.failure { throw failure }
    // On Linux, `parse()` also returns true for a document that just stops.
    guard finished, let root = builder.root else {
      throw DecodingError.malformedXML("it is not well formed", line: parser.lineNumber)
    }
    return root
  }

  func parser(
    _ parser: XMLParser, didStartElement elementName: String, namespaceURI: String?,
    qualifiedName: String?, attributes: [String: String]
  ) {
    let outerDeclarations = declarations.count
    var named: [(name: XMLName, value: String)] = []
    for (key, value) in attributes.sorted(by: { $0.key < $1.key }) {
      let name = XMLName(key)
      if let prefix = name.declaredPrefix { declarations.append((prefix, value)) }
      named.append((name, value))
    }
    if declarations.count > Self.maxDeclarations {
      return fail("more than \(Self.maxDeclarations) namespaces are declared at once", parser)
    }
    let name = XMLName(elementName)
    let element = ParsedElement(
      name: name, namespace: namespace(of: name.prefix ?? ""),
      attributes: named.map {
        .init(name: $0.name, namespace: $0.name.prefix.flatMap(namespace), value: $0.value)
      })
    open.last?.element.children.append(element)
    open.append((element, outerDeclarations))
  }

  func parser(
    _ parser: XMLParser, didEndElement elementName: String, namespaceURI: String?,
    qualifiedName: String?
  ) {
    guard let closed = open.popLast() else { return }
    declarations.removeLast(declarations.count - closed.outerDeclarations)
    guard let parent = open.last?.element else {
      root = closed.element
      return
    }
    parent.height = max(parent.height, closed.element.height + 1)
  }

  func parser(_ parser: XMLParser, foundCharacters string: String) {
    open.last?.element.text += string
  }

  func parser(_ parser: XMLParser, parseErrorOccurred parseError: any Error) {
    // The numbers are libxml2's. Its own messages quote the document, so they are not passed on.
    switch (parseError as NSError).code {
    case 99, 100, 102, 200...202: return  // Remarks on namespaces; the XML is well formed.
    case 6...9: fail("it has a character, or a reference to one, that XML does not allow", parser)
    case 38...41: fail("an attribute is not written as name=\"value\"", parser)
    case 42, 203: fail("an element has the same attribute twice", parser)
    case 68: fail("a tag or attribute has no valid name; in text, < is written &lt;", parser)
    case 76: fail("a closing tag does not match the open element", parser)
    case let code: fail("it is not well formed (parser error \(code))", parser)
    }
  }

  private func namespace(of prefix: String) -> String? {
    declarations.last { $0.prefix == prefix }.flatMap { $0.namespace.isEmpty ? nil : $0.namespace }
  }

  private func fail(_ reason: String, _ parser: XMLParser) {
    guard failure == nil else { return }
    failure = .malformedXML(reason, line: parser.lineNumber)
    parser.abortParsing()
  }
}
