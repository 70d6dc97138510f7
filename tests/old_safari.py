"""What Safari 15.4 has and lacks. The app must work there, since schools keep old iPads."""

# Before adding to a list of what it has, look the feature up in MDN's compatibility tables.
CSS_PROPERTIES = """
    -webkit-tap-highlight-color -webkit-user-select accent-color align-content align-items align-self animation
    aspect-ratio background border border-bottom border-collapse border-color border-left border-radius
    border-right-color border-top bottom box-shadow box-sizing clip-path color color-scheme column-gap content cursor
    display dominant-baseline fill filter flex flex-direction flex-wrap font font-size font-style font-variant-numeric
    font-weight gap grid-area grid-column grid-row grid-template grid-template-columns height inset justify-content
    justify-self left letter-spacing line-height list-style margin margin-block margin-bottom margin-inline margin-left
    margin-right margin-top max-height max-width min-height min-width opacity order outline outline-offset overflow
    overflow-wrap overflow-x overflow-y padding padding-block padding-bottom padding-inline padding-left padding-top
    paint-order place-items pointer-events position resize rotate stroke stroke-dasharray stroke-linecap stroke-linejoin
    stroke-width text-align text-anchor text-decoration text-overflow top touch-action transition translate
    vector-effect vertical-align visibility white-space width z-index
"""
CSS_FUNCTIONS = "attr brightness calc drop-shadow inset max min minmax repeat var"
CSS_UNITS = "ch dvh em fr px rem s turn vw"
CSS_PSEUDOS = """
    backdrop before checked disabled empty first-child focus focus-visible has hover last-child not nth-child
    placeholder root
"""
CSS_AT_RULES = "keyframes media"
MEDIA_FEATURES = "max-height max-width min-height min-width prefers-color-scheme prefers-reduced-motion"
PREFIXED_ONLY = ["user-select"]

# What it lacks, by the object that has it elsewhere.
NEWER_MEMBERS = {
    "AbortSignal": "any timeout",
    "Array": "fromAsync",
    "Array.prototype": "toReversed toSorted toSpliced with",
    "Document.prototype": "startViewTransition",
    "Element.prototype": "checkVisibility moveBefore requestFullscreen setHTMLUnsafe",
    "HTMLDialogElement.prototype": "requestClose",
    "HTMLElement.prototype": "hidePopover inert showPopover togglePopover",
    "HTMLFormElement.prototype": "requestSubmit",
    "HTMLInputElement.prototype": "showPicker",
    "Intl": "DurationFormat",
    "Iterator.prototype": "drop every filter find flatMap forEach map reduce some take toArray",
    "Map": "groupBy",
    "Map.prototype": "getOrInsert getOrInsertComputed",
    "Math": "sumPrecise",
    "Navigator.prototype": "userActivation wakeLock",
    "Object": "groupBy",
    "Promise": "try withResolvers",
    "RegExp": "escape",
    "Response": "json",
    "Set.prototype": "difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union",
    "String.prototype": "isWellFormed toWellFormed",
    "URL": "canParse parse",
    "URLSearchParams.prototype": "size",
    "globalThis": "CompressionStream DecompressionStream OffscreenCanvas Temporal URLPattern requestIdleCallback",
}
NEWER_SYNTAX = {
    "lookbehind": r"\(\?<[=!]",
    "a modifier in a regular expression": r"\(\?[ims-]+:",
    "the flag v": r"/[dgimsuy]*v[dgimsuy]*(?=\.(?:test|exec)|[,;)])",
    "a static block": r"\bstatic\s*\{",
    "import attributes": r"\bfrom\s+\"[^\"]+\"\s+with\b",
    "import.meta.resolve": r"\bimport\.meta\.resolve\b",
    "using": r"^\s*(?:await\s+)?using\s+\w+\s*=",
}
