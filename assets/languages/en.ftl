### The source holds the English texts. Only those that change with a number are here.

a-merge-left-count-conflicts-in-this-scene =
    { $count ->
        [one] A merge left 1 conflict in this scene.
       *[other] A merge left { $count } conflicts in this scene.
    }
count-objects =
    { $count ->
        [one] 1 object
       *[other] { $count } objects
    }
count-triangles =
    { $count ->
        [one] 1 triangle
       *[other] { $count } triangles
    }
imported-count-files =
    { $count ->
        [one] Imported 1 file
       *[other] Imported { $count } files
    }
exported-count-objects =
    { $count ->
        [one] Exported 1 object
       *[other] Exported { $count } objects
    }
used-in-count-places =
    { $count ->
        [one] Used in 1 place.
       *[other] Used in { $count } places.
    }
this-breaks-count-references =
    { $count ->
        [one] This breaks 1 reference:
       *[other] This breaks { $count } references:
    }
count-assets-are-used-by-no-scene =
    { $count ->
        [one] 1 asset is used by no scene.
       *[other] { $count } assets are used by no scene.
    }
count-lines-back =
    { $count ->
        [one] 1 line back
       *[other] { $count } lines back
    }
count-frames =
    { $count ->
        [one] 1 frame
       *[other] { $count } frames
    }
