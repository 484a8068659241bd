-- An effect on the CPU. This one leaves a few shades, and passes each pixel's
-- rounding error on to the next, which a shader cannot do.
local Effect = {}

-- These show in the inspector.
Effect.fields = {
	shades = field.integer(4, { min = 2, max = 32, doc = "How many levels each of red, green and blue keeps." }),
}

-- A taller picture is shrunk for apply, and enlarged again. Fewer rows are faster.
Effect.max_height = 240

-- The pixels are rows from the top, with a byte each for red, green, blue and alpha.
function Effect:apply(frame: Frame)
	local pixels, rowBytes = frame.pixels, frame.width * 4
	local step = 255 / (self.shades - 1)
	for channel = 0, 2 do
		local fromAbove = table.create(frame.width, 0)
		for y = 0, frame.height - 1 do
			local at, fromLeft = y * rowBytes + channel, 0
			for x = 1, frame.width do
				local wanted = buffer.readu8(pixels, at) + fromLeft + fromAbove[x]
				local shade = math.clamp(math.round(wanted / step) * step, 0, 255)
				buffer.writeu8(pixels, at, math.round(shade))
				fromLeft = (wanted - shade) / 2
				fromAbove[x] = fromLeft
				at += 4
			end
		end
	end
end

return Effect
