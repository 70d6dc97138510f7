<?xml version="1.0" encoding="UTF-8"?>
<!-- $heading -->
<package uuid="sparring-draughts-$variant" version="1.0.0">
    <names>
        <name lang="en_US">Draughts ($variant)</name>
    </names>
    <supportedLanguages>
        <language>en_US</language>
        <language>ru_RU</language>
    </supportedLanguages>
    <descriptionLanguages>
        <language>en_US</language>
    </descriptionLanguages>
    <contents>
        <behaviorContent path=".">
            <nature>interactive</nature>
        </behaviorContent>
    </contents>
</package>
