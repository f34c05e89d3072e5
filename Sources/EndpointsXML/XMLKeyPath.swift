/// The place that a coding key names, relative to an element.
struct XMLKeyPath {
  enum Target {
    case element(XMLName)
    case attribute(XMLName)
    case text

    var isElement: Bool { if case .element = self { true } else { false } }
  }

  /// The elements to pass through: `Buckets` in `Buckets/Bucket`.
  var wrappers: [XMLName] = []
  var target: Target

  /// Reads a key. With no strategy it is a dictionary's key, which is data and has no syntax.
  init(_ key: String, strategy: XMLKeyStrategy?) {
    guard let strategy else {
      target = .element(XMLName(key))
      return
    }
    func name(_ step: Substring) -> XMLName {
      var name = XMLName(String(step))
      let isReserved = name.declaredPrefix != nil || name.prefix == "xml" || name.prefix == "xsi"
      if !isReserved { name.local = strategy.xmlName(name.local) }
      return name
    }
    var steps = key.split(separator: "/", omittingEmptySubsequences: false)
    let last = steps.popLast() ?? ""
    wrappers = steps.map(name)
    if last == "#text" {
      target = .text
    } else if last.first == "@" {
      target = .attribute(name(last.dropFirst()))
    } else {
      target = .element(name(last))
    }
  }
}

/// Marks the types whose coding keys are data.
protocol KeyedByData {}
extension Dictionary: KeyedByData {}
