<?xml version="1.0" encoding="UTF-8" ?>
<!-- $heading -->
<Package name="sparring" format_version="4">
    <Manifest src="manifest.xml" />
    <BehaviorDescriptions>
        <BehaviorDescription name="behavior" src="." xar="behavior.xar" />
    </BehaviorDescriptions>
    <Dialogs />
    <Resources>
$resources
    </Resources>
    <Topics />
    <IgnoredPaths />
</Package>
