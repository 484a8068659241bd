### An id is the first ten words of the English text, which the source holds. "…" counts as "more".

## Menus and actions

file = Archivo
edit = Editar
select = Seleccionar
add = Añadir
arrange = Colocar
tools = Herramientas
view = Vista
game = Juego
windows = Ventanas
new-scene-more = Nueva escena…
open-scene-more = Abrir escena…
close-scene = Cerrar escena
save = Guardar
save-as-more = Guardar como…
save-all = Guardar todo
revert-to-saved = Volver a lo guardado
import-more = Importar…
export-game-more = Exportar juego…
export-as-glb-more = Exportar como GLB…
compare-with-more = Comparar con…
set-up-git-merging = Configurar la fusión en git
check-project = Comprobar el proyecto
unused-assets-more = Recursos sin usar…
repair-references-more = Reparar referencias…
show-project-folder = Mostrar la carpeta del proyecto
close-project = Cerrar proyecto
quit = Salir
undo = Deshacer
redo = Rehacer
cut = Cortar
copy = Copiar
paste = Pegar
duplicate = Duplicar
repeat-last-duplicate = Repetir el último duplicado
rename = Renombrar
delete = Eliminar
create-prefab-more = Crear prefab…
open-prefab = Abrir prefab
unpack-prefab = Desempaquetar prefab
unpack-model = Desempaquetar modelo
command-palette = Paleta de comandos
project-settings = Ajustes del proyecto
user-settings = Ajustes de usuario
select-all = Seleccionar todo
deselect = Deseleccionar
select-parent = Seleccionar el padre
select-children = Seleccionar los hijos
select-all-with-this-model = Seleccionar todos con este modelo
hide = Ocultar
isolate = Aislar
show-all = Mostrar todo
lock = Bloquear
unlock-all = Desbloquear todo
add-empty-object = Añadir objeto vacío
add-cube = Añadir cubo
add-sphere = Añadir esfera
add-plane = Añadir plano
add-cylinder = Añadir cilindro
add-cone = Añadir cono
add-capsule = Añadir cápsula
add-sun = Añadir sol
add-point-light = Añadir luz puntual
add-spot-light = Añadir foco
add-camera-at-this-view = Añadir cámara en esta vista
grab = Agarrar
turn = Girar
resize = Redimensionar
quarter-turn-left = Cuarto de vuelta a la izquierda
quarter-turn-right = Cuarto de vuelta a la derecha
drop-to-the-floor = Bajar al suelo
settle-with-physics = Asentar con física
array-more = Matriz…
group = Agrupar
ungroup = Desagrupar
nudge = Empujar
nudge-left = Empujar a la izquierda
nudge-right = Empujar a la derecha
nudge-away = Alejar un paso
nudge-closer = Acercar un paso
nudge-up = Subir un paso
nudge-down = Bajar un paso
align = Alinear
distribute = Distribuir
align-low-x = Alinear al mínimo en X
align-middle-x = Alinear al centro en X
align-high-x = Alinear al máximo en X
distribute-along-x = Distribuir en X
align-low-y = Alinear al mínimo en Y
align-middle-y = Alinear al centro en Y
align-high-y = Alinear al máximo en Y
distribute-along-y = Distribuir en Y
align-low-z = Alinear al mínimo en Z
align-middle-z = Alinear al centro en Z
align-high-z = Alinear al máximo en Z
distribute-along-z = Distribuir en Z
go-to-bookmark-1 = Ir al marcador 1
set-bookmark-1 = Fijar el marcador 1
go-to-bookmark-2 = Ir al marcador 2
set-bookmark-2 = Fijar el marcador 2
go-to-bookmark-3 = Ir al marcador 3
set-bookmark-3 = Fijar el marcador 3
go-to-bookmark-4 = Ir al marcador 4
set-bookmark-4 = Fijar el marcador 4
no-gizmo = Sin manipulador
move = Mover
rotate = Rotar
scale = Escala
measure = Medir
local-axes = Ejes locales
about-the-centre = Respecto al centro
snap-to-steps = Ajustar a pasos
finer-grid = Cuadrícula más fina
coarser-grid = Cuadrícula más gruesa
snap-to-vertices = Ajustar a vértices
snap-to-surfaces = Ajustar a superficies
align-to-the-surface = Orientar según la superficie
frame-selection = Encuadrar la selección
frame-everything = Encuadrar todo
orthographic = Ortográfica
look-through-camera = Mirar por la cámara
align-selection-to-view = Alinear la selección con la vista
pin-camera-preview = Fijar la vista previa de la cámara
lit = Iluminado
unlit = Sin iluminar
wireframe = Alambre
one-pane = Una vista
two-panes = Dos vistas
four-panes = Cuatro vistas
right-view = Vista derecha
left-view = Vista izquierda
top-view = Vista superior
bottom-view = Vista inferior
front-view = Vista frontal
back-view = Vista trasera
side = Lado
bookmarks = Marcadores
grid = Cuadrícula
axis-guides = Guías de los ejes
markers = Iconos
preview-of-the-selected-camera = Vista previa de la cámara seleccionada
light-ranges = Alcance de las luces
ranges-of-all-lights = Alcance de todas las luces
camera-frames = Encuadre de las cámaras
frames-of-all-cameras = Encuadre de todas las cámaras
colliders = Colisionadores
colliders-of-all-objects = Colisionadores de todos los objetos
no-overlays-for-these-objects = Sin superposiciones en estos objetos
overlays = Superposiciones
play = Jugar
play-with-the-editor-s-tools = Jugar con las herramientas del editor
pause = Pausa
one-step = Un paso
stop = Detener
hide-all-panels = Ocultar todos los paneles
reset-layout = Restablecer la disposición

## Bars and banners

save-mine-over-it = Guardar lo mío encima
a-merge-left-count-conflicts-in-this-scene =
    { $count ->
        [one] Una fusión dejó 1 conflicto en esta escena.
       *[other] Una fusión dejó { $count } conflictos en esta escena.
    }
resolve = Resolver
comparing-with-version = Comparando con { $version }
stop-comparing = Dejar de comparar
this-project-is-in-git-let-git-merge-and-compare = Este proyecto está en git. ¿Quieres que git fusione y compare sus escenas por objeto?
set-up = Configurar
no-thanks = No, gracias
count-objects =
    { $count ->
        [one] 1 objeto
       *[other] { $count } objetos
    }
selected-of-count-selected = Selección: { $selected } de { $count }
loading-models = Cargando modelos
warnings = Avisos
errors = Errores
importing = Importando
imported-count-files =
    { $count ->
        [one] Se importó 1 archivo
       *[other] Se importaron { $count } archivos
    }
exporting = Exportando
exported-count-objects =
    { $count ->
        [one] Se exportó 1 objeto
       *[other] Se exportaron { $count } objetos
    }
git-now-merges-and-compares-scenes-by-object = Git ya fusiona y compara las escenas por objeto.
errors-errors-warnings-warnings = Errores: { $errors }. Avisos: { $warnings }.
cancelled-the-drag = Arrastre cancelado
undid-step = Deshecho: { $step }
saved-path = Se guardó { $path }

## Controls and dialogs

cancel = Cancelar
browse-more = Examinar…
clear-the-search = Borrar la búsqueda
collapse-name = Plegar { $name }
expand-name = Desplegar { $name }
revert-name-to-the-prefab-s = Volver a { $name } del prefab
reset-name = Restablecer { $name }
no-file-dialog-could-be-opened-install-zenity-or-a = No se pudo abrir un diálogo de archivos. Instala zenity o un portal de escritorio, o suelta archivos en la ventana.
cannot-open-path-cause = No se puede abrir { $path }: { $cause }
array = Matriz
line = Línea
circle = Círculo
count = Cantidad
centre = Centro
step = Paso
rows = Filas
row-step = Paso entre filas
create = Crear
branch-tag-or-commit = Rama, etiqueta o commit
scene-file = Archivo de escena
compare-with = Comparar con
a-git-revision = Una revisión de git
a-file = Un archivo
compare = Comparar
export-game = Exportar juego
the-game-starts-in-scene-and-needs-neither-the-editor = El juego empieza en { $scene } y no necesita ni el editor ni el proyecto.
folder = Carpeta
export = Exportar
the-game-is-ready = El juego está listo
count-files-size = { $count } archivos, { $size }
done = Hecho
run-it = Ejecutarlo
show-folder = Mostrar carpeta
name = Nombre
path-exists-already = { $path } ya existe.
new-scene = Nueva escena
save-as = Guardar como
create-prefab = Crear prefab
import = Importar
models-and-images = Modelos e imágenes
export-as-glb = Exportar como GLB
search-scenes-and-prefabs = Buscar escenas y prefabs
search-actions-objects-and-assets = Buscar acciones, objetos y recursos
nothing-matches-try-fewer-letters = Nada coincide. Prueba con menos letras.
save-your-edits = ¿Guardar los cambios?
discard = Descartar
differs-between-objects = Varía entre los objetos
add-to-name = Añadir a { $name }
name-of-a-new-entry = Nombre de una entrada nueva
name-in-hexadecimal = { $name } en hexadecimal
search = Buscar
none = Ninguno
missing = No existe
not-set = Sin definir

## Panels

viewport = Visor
outliner = Jerarquía
inspector = Inspector
assets = Recursos
history = Historial
diagnostics = Diagnóstico
conflicts = Conflictos
changes = Cambios
settings = Ajustes
drag-a-model-into-the-scene-or-double-click-it = Arrastra un modelo a la escena, o haz doble clic en él para colocar varios.
count-triangles =
    { $count ->
        [one] 1 triángulo
       *[other] { $count } triángulos
    }
files = Archivos
deselect-files = Deseleccionar archivos
no-file-here-matches = Aquí no coincide ningún archivo.
drop-models-images-or-folders-here-or-press-import = Suelta aquí modelos, imágenes o carpetas, o pulsa Importar.
new-name = Nombre nuevo
or-drop-files-and-folders-on-the-window = O suelta archivos y carpetas en la ventana.
new-file-or-folder = Nuevo archivo o carpeta
show-as-a-list = Mostrar como lista
filter-by-kind = Filtrar por tipo
search-files = Buscar archivos
all-kinds = Todos los tipos
models = Modelos
prefabs = Prefabs
scenes = Escenas
images = Imágenes
materials = Materiales
new-folder-more = Nueva carpeta…
new-material-more = Nuevo material…
open = Abrir
place-by-clicking = Colocar con clics
replace-the-selection-with-this = Sustituir la selección por esto
cover-the-selection-with-this = Cubrir la selección con esto
used-by-more = Usado por…
open-with-the-system-s-program = Abrir con el programa del sistema
show-in-the-file-manager = Mostrar en el gestor de archivos
move-to-the-trash-more = Mover a la papelera…
move-to-the-trash = Mover a la papelera
used-in-count-places =
    { $count ->
        [one] Se usa en 1 sitio.
       *[other] Se usa en { $count } sitios.
    }
move-name-to-the-trash = ¿Mover { $name } a la papelera?
move-count-items-to-the-trash = ¿Mover { $count } elementos a la papelera?
no-scene-prefab-or-model-uses-this = No lo usa ninguna escena, prefab ni modelo.
this-breaks-count-references =
    { $count ->
        [one] Esto rompe 1 referencia:
       *[other] Esto rompe { $count } referencias:
    }
count-assets-are-used-by-no-scene =
    { $count ->
        [one] Hay 1 recurso que no usa ninguna escena.
       *[other] Hay { $count } recursos que no usa ninguna escena.
    }
unused-assets = Recursos sin usar
no-reference-is-broken = No hay referencias rotas.
these-files-are-missing-click-the-one-that-was-meant = Faltan estos archivos. Elige el correcto, o impórtalo.
broken-references = Referencias rotas
no-file-has-this-name = ningún archivo se llama así
for-path = para { $path }
see-what-has-changed-since-a-commit-or-against-another = Mira qué ha cambiado desde un commit, o respecto a otro archivo.
working-out-the-changes = Calculando los cambios
no-object-differs-from-version = Ningún objeto difiere de { $version }.
revert = Revertir
no-conflicts-where-a-merge-finds-two-edits-of-one = No hay conflictos. Cuando una fusión encuentra dos cambios de un valor, eliges aquí.
keep-all-of-ours = Conservar todo lo nuestro
take-all-of-theirs = Tomar todo lo suyo
keep-ours-value = Conservar lo nuestro: { $value }
take-theirs-value = Tomar lo suyo: { $value }
before-value = Antes: { $value }
notes = Notas
clear-the-log = Vaciar el registro
search-the-log = Buscar en el registro
nothing-to-report-warnings-and-errors-are-kept-here = Nada que informar. Aquí se guardan los avisos y los errores.
your-edits-will-be-listed-here-click-one-to-go = Aquí aparecerán tus cambios. Haz clic en uno para volver a él.
saved = guardado
undo-steps = Pasos para deshacer
start = Inicio
add-component = Añadir componente
search-components = Buscar componentes
all = Todos
no-component-matches = No coincide ningún componente.
needs-names = necesita { $names }
name-menu = Menú de { $name }
copy-component = Copiar componente
paste-component = Pegar componente
reset-component = Restablecer componente
remove-component = Quitar componente
revert-to-the-prefab = Volver al prefab
apply-to-the-prefab = Aplicar al prefab
select-an-object-in-the-viewport-or-the-outliner-to = Selecciona un objeto en el visor o en la jerarquía para editarlo.
active = Activo
tag = Etiqueta
a-word-that-searches-and-scripts-find-the-object-by = Una palabra con la que las búsquedas y los scripts encuentran el objeto.
find-or-make-a-tag = Buscar o crear una etiqueta
new-tag-name = Nueva etiqueta { $name }
this-is-the-game-s-copy-edits-here-can-be = Esta es la copia del juego. Los cambios se pueden conservar al detenerlo.
prefab-menu = Menú del prefab
revert-all-overrides = Revertir todas las modificaciones
apply-all-overrides = Aplicar todas las modificaciones
objects = Objetos
drag-a-model-in-from-assets-or-use-the-add = Arrastra un modelo desde Recursos, o usa el menú Añadir.
no-object-matches = No coincide ningún objeto.
collapse-all = Plegar todo
expand-all = Desplegar todo
search-objects = Buscar objetos
by-name-tag-or-component-tag-enemy-and-has-light = Por nombre, etiqueta o componente. tag:enemigo y has:light piden solo uno.
show = Mostrar
unlock = Desbloquear
bring-back = Recuperar
search-actions-and-keys = Buscar acciones y teclas
no-key-for-name = Sin tecla para { $name }
press-a-key-or-escape = Pulsa una tecla, o Escape
key-for-name = Tecla para { $name }
name-has-the-same-key = { $name } tiene la misma tecla.
user = Usuario
project = Proyecto
keys = Teclas
settings-menu = Menú de ajustes
open-in-a-text-editor = Abrir en un editor de texto
reset-all-of-these = Restablecer todos estos
edit-as-json = Editar como JSON
apply = Aplicar
settings-as-json = Ajustes como JSON
keys-there-is-no-action-called-id = keys: ninguna acción se llama { $id }
keys-id-text-is-not-a-shortcut-such-as-ctrl = keys.{ $id }: { $text } no es un atajo como Ctrl+Shift+Z

## Start menu

rename-more = Renombrar…
remove-from-the-list = Quitar de la lista
new-project-more = Nuevo proyecto…
open-project-more = Abrir proyecto…
open-project = Abrir proyecto
make-a-new-project-to-begin-or-drop-a-project = Crea un proyecto para empezar, o suelta aquí la carpeta de uno.
recent-projects = Proyectos recientes
my-game = Mi juego
new-project = Nuevo proyecto
rename-project = Renombrar proyecto
this-moves-the-whole-folder-path = Se moverá toda la carpeta { $path }.
inside-the-folder = Dentro de la carpeta
template = Plantilla
starter = Inicial
empty = Vacío
a-floor-a-sun-a-camera-and-a-crate-that = Un suelo, un sol, una cámara y una caja que cae al pulsar Jugar.
one-scene-with-no-objects = Una escena sin objetos.

## Viewport

top = Arriba
bottom = Abajo
front = Frente
back = Detrás
left = Izq.
right = Der.
preview-of-name = Vista previa de { $name }
pin = Fijar
click-two-points-or-drag-between-them-ctrl-ignores-vertices = Haz clic en dos puntos, o arrastra entre ellos. Ctrl ignora los vértices.
pane-number = Vista { $number }
open-a-scene-from-the-file-menu-or-make-a = Abre una escena desde el menú Archivo, o crea una nueva.
through-name = Desde { $name }
perspective = Perspectiva
playing-on-a-copy-keys-stops = Jugando sobre una copia. { $keys } lo detiene.
orbiting-at-distance-m = Orbitando a { $distance } m
flying-at-speed-m-s-wasd-q-and-e-move = Volando a { $speed } m/s. WASD, Q y E mueven; la rueda cambia la velocidad.
let-go-to-place-name-r-turns-it-shift-keeps = Suelta para colocar { $name }. R lo gira, Mayús lo mantiene en la cuadrícula.
click-to-place-name-r-turns-it-shift-keeps-it = Haz clic para colocar { $name }. R lo gira, Mayús lo mantiene en la cuadrícula, Escape termina.
let-go-to-cover-region-of-name-shift-covers-all = Suelta para cubrir { $region } de { $name }. Mayús lo cubre entero.
let-go-to-cover-name = Suelta para cubrir { $name }
close-name = Cerrar { $name }
add-an-object = Añadir un objeto
snapping-steps = Pasos de ajuste
angle = Ángulo
move-by-amount-m = Mover { $amount } m
turn-by-amount = Girar { $amount }°
scale-by-amount = Escalar por { $amount }
x-y-or-z-constrains-digits-give-an-amount-escape = X, Y o Z restringen, las cifras dan una cantidad, Escape cancela

## Components and their fields

transform = Transformación
model = Modelo
material = Material
light = Luz
camera = Cámara
collider = Colisionador
rigid-body = Cuerpo rígido
rendering = Renderizado
physics = Física
general = General
position = Posición
rotation = Rotación
source = Origen
base-colour = Color base
metallic = Metálico
roughness = Rugosidad
emissive = Emisión
regions = Regiones
kind = Tipo
colour = Color
intensity = Intensidad
range = Alcance
cone = Cono
cone-fade = Fundido del cono
field-of-view = Campo de visión
near = Cerca
far = Lejos
priority = Prioridad
look-at = Mirar a
shape = Forma
size = Tamaño
offset = Desplazamiento
friction = Fricción
bounce = Rebote
mass = Masa
gravity-scale = Escala de gravedad
linear-damping = Freno lineal
angular-damping = Freno angular
directional = Direccional
point = Puntual
spot = Foco
box = Caja
sphere = Esfera
capsule = Cápsula
convex = Convexa
mesh = Malla
dynamic = Dinámico
kinematic = Cinemático
fixed = Fijo

## Settings

version = Versión
interface = Interfaz
theme = Tema
dark = Oscuro
theme-light = Claro
accent = Acento
monochrome = Monocromo
language = Idioma
english = English
spanish = Español
show-sky = Mostrar el cielo
background-top = Fondo, arriba
background-bottom = Fondo, abajo
grid-colour = Color de la cuadrícula
grid-fade-radius = Alcance de la cuadrícula
line-width = Grosor de línea
fly-speed = Velocidad de vuelo
turn-speed = Velocidad de giro
zoom-speed = Velocidad de zoom
main-scene = Escena principal
window = Ventana
width = Anchura
height = Altura
tags = Etiquetas
up-axis = Eje vertical
pivot = Pivote
filtering = Filtrado
origin = Origen
center = Centro
auto = Automático
smooth = Suave
nearest = Píxel más cercano
texture = Textura

## Terminal

terminal = Terminal
go-to-or-leave-the-terminal = Entrar o salir de la terminal
press-for-a-shell-in-the-project-s-folder = Pulsa + para abrir un intérprete en la carpeta del proyecto.
cannot-start-a-shell-cause = No se puede iniciar un intérprete: { $cause }
new-terminal = Nueva terminal
terminal-number = Terminal { $number }
next-match = Coincidencia siguiente
previous-match = Coincidencia anterior
search-the-output = Buscar en la salida
terminal-output = Salida de la terminal
ended-with-code-code = Terminó con el código { $code }
count-lines-back =
    { $count ->
        [one] 1 línea atrás
       *[other] { $count } líneas atrás
    }
keys-leaves = { $keys } para salir
run-name = Ejecutar { $name }
core = Básicos

add-first-person-player = Añadir jugador en primera persona
add-third-person-player = Añadir jugador en tercera persona
anchor = Anclaje
attach-a-script = Adjuntar un script
attach-to-the-selection = Adjuntar a la selección
attached = Adjuntos
audio-listener = Oyente
audio-source = Fuente de sonido
autoplay = Sonar al empezar
axis = Eje
ball = Rótula
bus = Bus
character-controller = Controlador de personaje
clip = Clip
continuous = Continua
crossfade = Fundido cruzado
detach-name = Quitar { $name }
distance = Distancia
drag-a-face-of-the-collider-to-size-it-or = Arrastra una cara del colisionador para cambiar su tamaño, o su centro para moverlo.
edit-name = Editar { $name }
edit-the-collider = Editar el colisionador
edits-made-during-play-count-keep-them-in-the-scene = Cambios hechos durante el juego: { $count }. ¿Conservarlos en la escena?
first-person = Primera persona
follow-camera = Cámara de seguimiento
frame-limit = Límite de fotogramas
freeze-position = Fijar posición
freeze-rotation = Fijar rotación
gravity = Gravedad
hinge = Bisagra
ignores = Ignora
input = Entrada
joint = Articulación
jump-height = Altura de salto
keep = Conservar
keep-the-edits-from-play = Conservar los cambios del juego
keep-the-selection-as-it-is-in-play = Conservar la selección como está en el juego
layer = Capa
limits = Límites
listen = Escuchar
look-sensitivity = Sensibilidad de la vista
looping = En bucle
max-slope = Pendiente máxima
motor-speed = Velocidad del motor
music = Música
new-script-more = Nuevo script…
other = Otro
physics-settings = Ajustes de física
pitch = Tono
play-from-here = Jugar desde aquí
player = Jugador
playlist = Lista de reproducción
positional = Posicional
radius = Radio
rate-fps = { $rate } fps
repeats = Repetir
reset-the-game = Reiniciar el juego
run-speed = Velocidad al correr
save-the-run-as-a-test = Guardar la partida como prueba
save-the-run-as-a-test-more = Guardar la partida como prueba…
scripts = Scripts
select-an-object-that-has-a-collider = Selecciona un objeto que tenga colisionador.
shift-escape-stops-keys-pauses-and-frees-the-mouse = Mayús+Escape detiene. { $keys } pausa y libera el ratón.
show-fps = Mostrar fps
slider = Corredera
speed = Velocidad
step-height = Altura de escalón
step-step = Paso { $step }
target = Objetivo
third-person = Tercera persona
time-scale = Escala de tiempo
timeline = Línea de tiempo
trigger = Disparador
volume = Volumen
vsync = Sincronía vertical
x = X
y = Y
z = Z
a-yard-to-walk-around-with-steps-crates-a-lift = Un patio para recorrer, con escalones, cajas, un ascensor y gemas que encontrar.
shadows = Sombras
cast = Proyectar
receive = Recibir
shadow-resolution = Resolución de sombra
shadow-bias = Sesgo de sombra
shadow-strength = Intensidad de sombra
shadow-softness = Suavidad de sombra
shadow-distance = Distancia de sombra
